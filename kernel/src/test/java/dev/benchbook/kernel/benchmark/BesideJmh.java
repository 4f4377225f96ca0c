package dev.benchbook.kernel.benchmark;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.benchbook.analysis.Compare;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.formats.Runs;
import dev.benchbook.process.Command;
import dev.benchbook.workload.Jmh;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.apache.commons.lang3.ArrayUtils;
import tech.tablesaw.api.Table;

/** Two identical Java methods, compared by Benchbook and by JMH alone. */
final class BesideJmh {
    private static final int BATCHES = 3;
    private static final int WARM_UP_SECONDS = 2;
    private static final int MEASURED_SECONDS = 2;
    private static final String SOURCE = """
        package twins;
        import java.util.*;
        import org.openjdk.jmh.annotations.*;
        @State(Scope.Thread)
        public class Twins {
            int[] keys = new Random(1).ints(%d).toArray();
            Map<Integer, Integer> map = new HashMap<>();
            @Setup public void fill() { for (int key : keys) map.put(key, key); }
            long work() { %s }
            @Benchmark public long a() { return work(); }
            @Benchmark public long b() { return work(); }
        }
        """;

    private BesideJmh() {}

    static void run() throws IOException {
        compare("sort", SOURCE.formatted(10_000, "int[] copy = keys.clone(); Arrays.sort(copy); return copy[0];"));
        compare(
                "lookups",
                SOURCE.formatted(10_000, "long sum = 0; for (int key : keys) sum += map.get(key); return sum;"));
    }

    /** The tools take turns of equal wall time. JMH's forks have the same warm-up and measured time, and are its samples. */
    private static void compare(String label, String source) throws IOException {
        Path classes = Files.createDirectories(Path.of("jmh-" + label)).toAbsolutePath();
        String classPath = classes + ":" + System.getProperty("java.class.path");
        Command.of(
                        tool("javac"),
                        "-proc:full",
                        "-cp",
                        classPath,
                        "-d",
                        classes,
                        Files.writeString(classes.resolve("Twins.java"), source))
                .attempt()
                .orFail("compile the benchmark");
        Jmh twins = Jmh.source(source);
        Map<String, List<Double>> scores = new TreeMap<>();
        BiConsumer<String, double[]> add = (name, more) ->
                DoubleStream.of(more).forEach(scores.computeIfAbsent(name, _ -> new ArrayList<>())::add);
        for (int batch = 0; batch < BATCHES; batch++) {
            long began = System.nanoTime();
            Results results = Experiment.of("jmh-twins")
                    .baseline("a", twins.benchmark("a"))
                    .variant("b", twins.benchmark("b"))
                    .warmup(ofSeconds(WARM_UP_SECONDS))
                    .measure(ofSeconds(MEASURED_SECONDS))
                    .within(ofMinutes(1))
                    .run();
            double seconds = (System.nanoTime() - began) / 1e9;
            began = System.nanoTime();
            Table forks =
                    plainJmh(classes, classPath, Math.round(seconds / 2 / (WARM_UP_SECONDS + MEASURED_SECONDS + 0.3)));
            for (String method : List.of("a", "b")) {
                add.accept("Benchbook " + method, results.figures(method, "score"));
                add.accept(
                        "JMH " + method,
                        forks.where(forks.stringColumn("benchmark").endsWith("." + method))
                                .doubleColumn("score")
                                .asDoubleArray());
            }
            Benchmarks.say(
                    "%d trials in %.0f s, and %d forks in %.0f s. %s",
                    results.table().rowCount(),
                    seconds,
                    forks.rowCount(),
                    (System.nanoTime() - began) / 1e9,
                    results.method());
        }
        Function<String, double[]> of = name ->
                scores.get(name).stream().mapToDouble(Double::doubleValue).toArray();
        Benchmarks.say(label + ", Benchbook", Compare.paired(of.apply("Benchbook a"), of.apply("Benchbook b")));
        Benchmarks.say(label + ", JMH", Compare.independent(of.apply("JMH a"), of.apply("JMH b")));
        Benchmarks.say(
                label + ", Benchbook's score over JMH's",
                Compare.independent(
                        ArrayUtils.addAll(of.apply("JMH a"), of.apply("JMH b")),
                        ArrayUtils.addAll(of.apply("Benchbook a"), of.apply("Benchbook b"))));
    }

    private static Path tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name);
    }

    private static Table plainJmh(Path classes, String classPath, long forks) {
        Path file = classes.resolve("forks.json");
        Command.of(
                        tool("java"),
                        "-cp",
                        classPath,
                        "org.openjdk.jmh.Main",
                        "-f",
                        forks,
                        "-wi",
                        5,
                        "-w",
                        1000 * WARM_UP_SECONDS / 5 + "ms",
                        "-i",
                        MEASURED_SECONDS,
                        "-r",
                        "1s",
                        "-rf",
                        "json",
                        "-rff",
                        file)
                .attempt()
                .orFail("run JMH");
        return Runs.read(file);
    }
}
