package dev.benchbook.kernel.benchmark;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.host.CCompiler;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.probe.Probes;
import dev.benchbook.process.Command;
import dev.benchbook.treatment.Meanwhile;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Jmh;
import dev.benchbook.workload.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import tech.tablesaw.api.DoubleColumn;

/** Whether why(...) ranks a planted slowdown first, and names nothing for a twin of the baseline. */
final class PlantedCauses {
    private static final int REPEATS = 3;

    private static final String JAVA = """
            @State(Scope.Thread) @Fork(jvmArgs = "-Xmx256m") public class Stages {
                @Param("100") int percent;
                long parse(long value) { for (int i = 0; i < 3000; i++) value = value * 2862933555777941757L + (value >> 29); return value; }
                long plan(long value) { for (int i = 0; i < 20 * percent; i++) value = value * 3202034522624059733L + (value >> 29); return value; }
                long execute(long value) { for (int i = 0; i < 5000; i++) value = value * 6364136223846793005L + (value >> 29); return value; }
                @Benchmark public long all() { return execute(plan(parse(percent))); }
            }
            """;

    private PlantedCauses() {}

    static void run() {
        Command.of(
                        CCompiler.find(),
                        "-O2",
                        "-g",
                        Benchmarks.CHECKOUT.resolve("benchmarks/stages.c"),
                        "-o",
                        Path.of("stages").toAbsolutePath())
                .attempt()
                .orFail("compile the stages");
        Program stages = Program.of("./stages", "{percent}").param("percent", 100);
        Jmh java = Jmh.source(JAVA);
        Map<String, Experiment> planted = Map.of(
                "plan",
                Experiment.of("why-c").workload(stages).baseline("A").variant("B", stages.param("percent", 150)),
                "Stages.plan",
                Experiment.of("why-java").workload(java).baseline("A").variant("B", java.param("percent", 150)),
                "Lock:relation",
                Experiment.of("why-lock", Postgres.find())
                        .workload(Jdbc.selectOnly().clients(2))
                        .probes(Probes.WAITS)
                        .baseline("A")
                        .variant(
                                "B",
                                Meanwhile.sql("BEGIN; LOCK pgbench_accounts; SELECT pg_sleep(0.05); COMMIT")
                                        .every(ofMillis(250))));
        Benchmarks.say("| Planted | Named first | Its share of the difference | Also named | Named for the twin |");
        new TreeMap<>(planted)
                .forEach((cause, experiment) -> IntStream.range(0, REPEATS).forEach(_ -> measure(cause, experiment)));
    }

    private static void measure(String cause, Experiment experiment) {
        Results results = experiment
                .variant("twin")
                .probes(Probes.PROFILE)
                .warmup(ofSeconds(1))
                .measure(ofSeconds(2))
                .rounds(8)
                .run();
        List<String> causes = results.why("B").causes();
        DoubleColumn differences = results.why("B").table().doubleColumn("difference");
        Benchmarks.say(
                "| `%s` | %s | %.0f%% | %s | %s |",
                cause,
                causes.stream().limit(1).toList(),
                causes.isEmpty() ? Double.NaN : 100 * differences.getDouble(4) / differences.getDouble(0),
                causes.stream().skip(1).toList(),
                results.why("twin").causes());
    }
}
