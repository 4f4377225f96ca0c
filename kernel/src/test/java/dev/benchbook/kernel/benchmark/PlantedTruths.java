package dev.benchbook.kernel.benchmark;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.benchbook.analysis.Comparison;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.treatment.Meanwhile;
import dev.benchbook.treatment.Standby;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Pgbench;
import dev.benchbook.workload.Recovery;
import java.util.Arrays;
import java.util.List;

/** Experiments with companions and recoveries whose true ratio is known by construction. */
final class PlantedTruths {
    private static final double TOLERANCE = 0.03;

    private PlantedTruths() {}

    private record Planted(String name, String metric, double truth, Experiment experiment) {}

    private static List<Planted> all() {
        Experiment brief = Experiment.of("planted", Postgres.find())
                .warmup(ofSeconds(1))
                .measure(ofSeconds(3))
                .rounds(6);
        Pgbench inserts =
                Pgbench.script("INSERT INTO t SELECT generate_series(1, 1000)").setup("CREATE TABLE t (n int)");
        Experiment replay =
                Experiment.of("planted", Postgres.find()).baseline("A", Recovery.after(inserts.transactions(2000)));
        return List.of(
                new Planted(
                        "lock-share",
                        "tps",
                        0.75,
                        brief.workload(Jdbc.script("SELECT pg_sleep(0.002) FROM pgbench_branches"))
                                .baseline("A")
                                .variant(
                                        "B",
                                        Meanwhile.sql("BEGIN; LOCK pgbench_branches; SELECT pg_sleep(0.25); COMMIT")
                                                .every(ofSeconds(1)))),
                new Planted(
                        "standby-delay",
                        "replay_lag",
                        2,
                        brief.workload(Jdbc.simpleUpdate().rate(300))
                                .baseline("A", Standby.asynchronous().set("recovery_min_apply_delay", "300ms"))
                                .variant("B", Standby.asynchronous().set("recovery_min_apply_delay", "600ms"))),
                new Planted(
                        "more-log",
                        "time",
                        2,
                        replay.variant("B", Recovery.after(inserts.transactions(4000)))
                                .within(ofMinutes(2))),
                new Planted(
                        "same-log",
                        "time",
                        1,
                        replay.variant("B", Recovery.after(inserts.transactions(2000)))
                                .within(ofMinutes(5))));
    }

    /** Runs those whose names match. */
    static void run(String names) {
        Benchmarks.say("| Planted | Truth | Found | Error | A's figure | B's figure | Rounds | Missed |");
        for (Planted planted : all()) {
            if (planted.name().matches(names)) {
                Results results = planted.experiment().run();
                Comparison found = results.compare("B", planted.metric());
                double error = found.ratio() / planted.truth() - 1;
                Benchmarks.say(
                        "| `%s` | %.2f | %.3f (%.3f to %.3f) | %+.1f%% | %.4g | %.4g | %d | %s |",
                        planted.name(),
                        planted.truth(),
                        found.ratio(),
                        found.low(),
                        found.high(),
                        100 * error,
                        Arrays.stream(results.figures("A", planted.metric()))
                                .average()
                                .orElseThrow(),
                        Arrays.stream(results.figures("B", planted.metric()))
                                .average()
                                .orElseThrow(),
                        results.figures("B", planted.metric()).length,
                        Math.abs(error) <= TOLERANCE ? "" : "ratio");
            }
        }
    }
}
