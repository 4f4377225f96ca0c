package dev.benchbook.kernel.benchmark;

import static java.time.Duration.ofSeconds;

import dev.benchbook.experiment.Experiment;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Pgbench;
import dev.benchbook.workload.Workload;
import java.util.List;
import java.util.function.Function;

/** Variants whose true ratio is planted. */
final class UnequalPairs {
    private static final String SELECT =
            "\\set aid random(1, 100000 * :scale)\nSELECT abalance FROM pgbench_accounts WHERE aid = :aid;\n";

    private UnequalPairs() {}

    /** One transaction in twenty does all its work twice, so the truth is 1 / 1.05. */
    static void planted() {
        Function<String, Workload> jdbc = rare -> Jdbc.mix(Jdbc.script(SELECT).weight(19), Jdbc.script(rare))
                .scale(10)
                .clients(4);
        Function<String, Workload> pgbench =
                rare -> Pgbench.mix(Pgbench.script(SELECT).weight(19), Pgbench.script(rare))
                        .scale(10)
                        .clients(4);
        for (Function<String, Workload> mix : List.of(jdbc, pgbench)) {
            Benchmarks.report(
                    (mix.equals(jdbc) ? "JDBC" : "pgbench") + ", truth 0.9524",
                    Experiment.of("planted", Benchmarks.SERVER)
                            .baseline("A", mix.apply(SELECT))
                            .variant("B", mix.apply(SELECT.repeat(2)))
                            .warmup(ofSeconds(1))
                            .measure(ofSeconds(4))
                            .rounds(8));
        }
    }
}
