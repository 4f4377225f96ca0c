package dev.benchbook.kernel.benchmark;

import static java.time.Duration.ofMinutes;

import dev.benchbook.analysis.Compare;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.formats.Runs;
import dev.benchbook.process.Command;
import dev.benchbook.text.Units;
import dev.benchbook.workload.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import tech.tablesaw.api.Table;

/** Programs, measured by Benchbook and by hyperfine, which must be on the path. */
final class BesideHyperfine {
    private static final int BATCHES = 3;
    private static final int SAMPLE_LINES = 400_000;

    private BesideHyperfine() {}

    /** Lines of random digits, so that gzip's work is in proportion to their number. */
    static void write(String file, int lines) throws IOException {
        Files.write(
                Path.of(file),
                new Random(1)
                        .longs(lines, 100_000_000_000L, 1_000_000_000_000L)
                        .mapToObj(Long::toString)
                        .toList());
    }

    /** Writes a.txt, on which gzip takes about a second, and returns the number of its lines. */
    static int writeInput() throws IOException {
        write("a.txt", SAMPLE_LINES);
        int lines = (int) (SAMPLE_LINES / hyperfine(3, "gzip -c a.txt", "gzip -c ./a.txt")[0]) / 50 * 50;
        write("a.txt", lines);
        return lines;
    }

    /** Each command's mean time in seconds. */
    static double[] hyperfine(long runs, String first, String second) {
        Path file = Path.of("hyperfine.json").toAbsolutePath();
        Command.of("hyperfine", "--shell=none", "--runs=" + runs, "--export-json=" + file, first, second)
                .in(file.getParent())
                .attempt()
                .orFail("run hyperfine");
        Table all = Runs.read(file);
        return Stream.of(first, second)
                .mapToDouble(command -> all.where(all.stringColumn("command").isEqualTo(command))
                        .doubleColumn("time")
                        .mean())
                .toArray();
    }

    /** The tools take turns. For each round of Benchbook's, hyperfine gets the same wall time, and spends all of it on timed runs. */
    static void twins() throws IOException {
        writeInput();
        List<double[]> ours = new ArrayList<>();
        List<double[]> theirs = new ArrayList<>();
        for (int batch = 0; batch < BATCHES; batch++) {
            long began = System.nanoTime();
            Results results = Experiment.of("program-twins")
                    .workload(Program.of("gzip", "-c", "a.txt"))
                    .baseline("A")
                    .variant("B")
                    .within(ofMinutes(1))
                    .run();
            double seconds = (System.nanoTime() - began) / 1e9;
            double[] a = results.figures("A", "time");
            double[] b = results.figures("B", "time");
            began = System.nanoTime();
            for (int round = 0; round < a.length; round++) {
                ours.add(new double[] {a[round], b[round]});
                double left = seconds * (round + 1) / a.length - (System.nanoTime() - began) / 1e9;
                theirs.add(hyperfine(Math.max(2, Math.round(left / 2 / a[round])), "gzip -c a.txt", "gzip -c ./a.txt"));
            }
            Benchmarks.say(
                    "%d rounds: Benchbook %.0f s, hyperfine %.0f s. %s",
                    a.length, seconds, (System.nanoTime() - began) / 1e9, results.method());
        }
        report("Benchbook", ours);
        report("hyperfine", theirs);
    }

    private static void report(String tool, List<double[]> rounds) {
        double[] a = rounds.stream().mapToDouble(round -> round[0]).toArray();
        Benchmarks.say(
                Units.format(
                        "%s, %.3f s a run", tool, DoubleStream.of(a).average().orElseThrow()),
                Compare.paired(a, rounds.stream().mapToDouble(round -> round[1]).toArray()));
    }
}
