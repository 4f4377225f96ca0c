package dev.benchbook.kernel.benchmark;

import static java.time.Duration.ofSeconds;

import dev.benchbook.analysis.Compare;
import dev.benchbook.analysis.Comparison;
import dev.benchbook.analysis.Results;
import dev.benchbook.kernel.benchmark.CalibrationPairs.Pair;
import dev.benchbook.process.Command;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The yardstick for the default method. Each pair's truth comes from plain, alternating runs, half of them before the default
 * run and half after it, since the machine drifts.
 *
 * <p>The variable PAIRS is a pattern for the names of the pairs to run. TRUTH_SECONDS is the time for a pair's truth.
 */
final class Calibration {
    private static final double RATIO_TOLERANCE = 0.03;
    private static final double FIGURE_TOLERANCE = 0.1;
    private static final Duration TRUTH_TIME =
            ofSeconds(Long.parseLong(System.getenv().getOrDefault("TRUTH_SECONDS", "180")));

    /** About two trials of the default length. */
    private static final Duration ROUND = ofSeconds(22);

    private static final int FEWEST_ROUNDS = 3;

    private Calibration() {}

    /** A's and B's figures, round by round. */
    private record Figures(List<Double> a, List<Double> b) {
        Figures() {
            this(new ArrayList<>(), new ArrayList<>());
        }

        Figures add(Results results, String metric) {
            Arrays.stream(results.figures("A", metric)).forEach(a::add);
            Arrays.stream(results.figures("B", metric)).forEach(b::add);
            return this;
        }

        Comparison comparison() {
            return Compare.paired(array(a), array(b));
        }
    }

    static void run() throws IOException, InterruptedException {
        Command.of(
                        System.getenv("BENCHBOOK_CC"),
                        List.of("-O2", "-pthread", "-o", CalibrationPairs.LOADS),
                        Benchmarks.CHECKOUT.resolve("benchmarks/loads.c"))
                .in(Path.of("").toAbsolutePath())
                .attempt()
                .orFail("compile the loads");
        Benchmarks.say("| Pair | Truth | By default | Error | A's figure | B's figure | Measured in | Missed |");
        for (Pair pair : CalibrationPairs.all()) {
            if (pair.name().matches(System.getenv().getOrDefault("PAIRS", ".*"))) {
                calibrate(pair);
            }
        }
        PlantedTruths.run(System.getenv().getOrDefault("PAIRS", ".*"));
    }

    private static void calibrate(Pair pair) throws IOException, InterruptedException {
        Figures truth = new Figures();
        runPlainly(pair, truth);
        Results results = pair.experiment().run();
        runPlainly(pair, truth);

        Figures found = new Figures().add(results, pair.metric());
        Comparison right = truth.comparison();
        Comparison given = results.compare("B", pair.metric());
        double error = given.ratio() / right.ratio() - 1;
        double[] figures = {mean(found.a()) / mean(truth.a()), mean(found.b()) / mean(truth.b())};
        List<String> missed = new ArrayList<>();
        if (!(Math.abs(error) <= RATIO_TOLERANCE || (right.low() <= given.ratio() && given.ratio() <= right.high()))) {
            missed.add("ratio");
        }
        if (Arrays.stream(figures).anyMatch(figure -> !(Math.abs(figure - 1) <= FIGURE_TOLERANCE))) {
            missed.add("figure");
        }
        if (!given.rulesOut(0)) {
            missed.add("no answer");
        }
        Benchmarks.say(
                "| `%s` | %s | %s | %+.1f%% | %.2f | %.2f | %s | %s |",
                pair.name(),
                interval(right),
                interval(given),
                100 * error,
                figures[0],
                figures[1],
                results.table().stringColumn("measured_in").get(0),
                String.join(", ", missed));
    }

    /** Half of the truth's rounds. Programs are started and timed without Benchbook, and other loads run as whole trials of the default length. */
    private static void runPlainly(Pair pair, Figures truth) throws IOException, InterruptedException {
        Duration time = TRUTH_TIME.dividedBy(2);
        if (pair.commands().isEmpty()) {
            int rounds = Math.max(FEWEST_ROUNDS, (int) time.dividedBy(ROUND));
            truth.add(pair.plain().wholeTrials().rounds(rounds).run(), pair.metric());
            return;
        }
        for (long end = System.nanoTime() + time.toNanos(); System.nanoTime() < end; ) {
            truth.a().add(seconds(pair.commands().getFirst()));
            truth.b().add(seconds(pair.commands().getLast()));
            truth.b().add(seconds(pair.commands().getLast()));
            truth.a().add(seconds(pair.commands().getFirst()));
        }
    }

    private static double seconds(String command) throws IOException, InterruptedException {
        long began = System.nanoTime();
        if (new ProcessBuilder(command.split(" ")).inheritIO().start().waitFor() != 0) {
            throw new IOException(command + " failed");
        }
        return (System.nanoTime() - began) / 1e9;
    }

    private static String interval(Comparison comparison) {
        return "%.3f (%.3f to %.3f)".formatted(comparison.ratio(), comparison.low(), comparison.high());
    }

    private static double mean(List<Double> values) {
        return Arrays.stream(array(values)).average().orElse(Double.NaN);
    }

    private static double[] array(List<Double> values) {
        return values.stream().mapToDouble(Double::doubleValue).toArray();
    }
}
