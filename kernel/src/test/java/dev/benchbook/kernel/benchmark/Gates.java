package dev.benchbook.kernel.benchmark;

import dev.benchbook.analysis.Results;
import dev.benchbook.text.Json;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** benchbook compare as a gate at 2%, on gzip for about 0.3 s, while this process loads one core in bursts. RUNS is the number of each kind. */
final class Gates {
    private static final int RUNS = Integer.parseInt(System.getenv().getOrDefault("RUNS", "20"));
    private static final int SHORTEST_BURST_MILLIS = 200;
    private static final int LONGEST_BURST_MILLIS = 3000;

    private Gates() {}

    /** {@code pilot} and {@code round} are the seconds until the pilot's trials and the first that count begin. */
    private record Outcome(int status, double seconds, double pilot, double round, double ratio, double hyperfine) {}

    static void run() throws IOException, InterruptedException {
        int lines = BesideHyperfine.writeInput() * 3 / 10 / 20 * 20;
        BesideHyperfine.write("a.txt", lines);
        BesideHyperfine.write("b.txt", lines);
        BesideHyperfine.write("c.txt", lines / 20 * 21);
        Thread bursts = Thread.ofPlatform().daemon().start(Gates::burst);
        List<Outcome> same = new ArrayList<>();
        List<Outcome> slower = new ArrayList<>();
        for (int run = 0; run < RUNS; run++) {
            same.add(gate("b.txt"));
            slower.add(gate("c.txt"));
        }
        bursts.interrupt();
        report("no change", same);
        report("5% more input", slower);
    }

    private static void burst() {
        Random random = new Random(1);
        try {
            while (true) {
                long end = System.nanoTime() + 1_000_000L * random.nextInt(SHORTEST_BURST_MILLIS, LONGEST_BURST_MILLIS);
                while (System.nanoTime() < end) {
                    Json.fingerprint(new byte[1 << 20]);
                }
                Thread.sleep(random.nextInt(SHORTEST_BURST_MILLIS, LONGEST_BURST_MILLIS));
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Outcome gate(String file) throws IOException, InterruptedException {
        long began = System.nanoTime();
        Process process = new ProcessBuilder(
                        Benchmarks.CHECKOUT
                                .resolve("target/prefix/bin/benchbook")
                                .toString(),
                        "compare",
                        "--fail-if-slower",
                        "2%",
                        "--export-json",
                        "gate.json",
                        "-n",
                        "A",
                        "-n",
                        "B",
                        "gzip -c a.txt >/dev/null",
                        "gzip -c " + file + " >/dev/null")
                .redirectErrorStream(true)
                .start();
        Map<String, Double> firstSeen = new HashMap<>();
        process.inputReader()
                .lines()
                .forEach(line -> firstSeen.putIfAbsent(line.split("\\W", 2)[0], (System.nanoTime() - began) / 1e9));
        int status = process.waitFor();
        double seconds = (System.nanoTime() - began) / 1e9;
        Results results = Results.read(Path.of("gate.json"));
        double[] means = BesideHyperfine.hyperfine(10, "gzip -c a.txt", "gzip -c " + file);
        Benchmarks.say(
                "%s: status %d in %.0f s, %d rounds of %s, deviation %.1f%%; %s; hyperfine %.3f and %.3f s",
                file,
                status,
                seconds,
                results.figures("A", "time").length,
                results.table().stringColumn("measured_in").get(0),
                100 * results.compare("B").noise(),
                results.compare("B"),
                means[0],
                means[1]);
        return new Outcome(
                status,
                seconds,
                firstSeen.getOrDefault("Pilot", Double.NaN),
                firstSeen.getOrDefault("Round", Double.NaN),
                results.compare("B").ratio(),
                means[1] / means[0]);
    }

    private static void report(String label, List<Outcome> outcomes) {
        Benchmarks.say(
                "%s: statuses %s; seconds %s; to the pilot %s; to round 1 %s; ratio %s; hyperfine's %s, above 1.02 in %d",
                label,
                outcomes.stream().collect(Collectors.groupingBy(Outcome::status, TreeMap::new, Collectors.counting())),
                spread(outcomes, Outcome::seconds),
                spread(outcomes, Outcome::pilot),
                spread(outcomes, Outcome::round),
                spread(outcomes, Outcome::ratio),
                spread(outcomes, Outcome::hyperfine),
                outcomes.stream().filter(one -> one.hyperfine() > 1.02).count());
    }

    private static String spread(List<Outcome> outcomes, ToDoubleFunction<Outcome> figure) {
        DoubleSummaryStatistics all = outcomes.stream().mapToDouble(figure).summaryStatistics();
        return Units.format("%.3f (%.3f to %.3f)", all.getAverage(), all.getMin(), all.getMax());
    }
}
