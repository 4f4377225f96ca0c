package dev.benchbook.kernel.benchmark;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.benchbook.analysis.Compare;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Memory;

/** What slices cost in absolute throughput. Short runs by slices and by whole trials alternate, and are compared in pairs. */
final class SliceCost {
    private static final int PAIRS = 12;

    private SliceCost() {}

    static void run() {
        Experiment server = Experiment.of("slice-cost", Postgres.find())
                .warmup(ofSeconds(1))
                .measure(ofSeconds(1));
        compare("JDBC", server.workload(Jdbc.selectOnly().clients(4)));
        compare(
                "chase, 4 MB",
                Experiment.of("slice-cost")
                        .workload(Memory.pointerChase("4MB"))
                        .warmup(ofMillis(200))
                        .measure(ofMillis(500)));
    }

    private static void compare(String label, Experiment experiment) {
        Experiment twins = experiment.baseline("A").variant("B").rounds(1);
        double[] whole = new double[PAIRS];
        double[] sliced = new double[PAIRS];
        for (int pair = 0; pair < PAIRS; pair++) {
            whole[pair] = twins.wholeTrials().run().table().doubleColumn("tps").mean();
            sliced[pair] = twins.run().table().doubleColumn("tps").mean();
        }
        Benchmarks.say(label + ", slices over whole trials", Compare.paired(whole, sliced));
    }
}
