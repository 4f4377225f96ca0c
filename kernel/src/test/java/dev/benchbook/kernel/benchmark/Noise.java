package dev.benchbook.kernel.benchmark;

import static java.time.Duration.ofSeconds;

import dev.benchbook.analysis.Comparison;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Memory;
import dev.benchbook.workload.Pgbench;
import dev.benchbook.workload.Workload;

/** Two identical variants, whose true ratio is 1: how much does a round's ratio vary, by slices and by whole trials? */
final class Noise {
    private Noise() {}

    static void jdbc() {
        Experiment twins = Experiment.of("noise", Benchmarks.SERVER)
                .workload(Jdbc.selectOnly().scale(10).clients(4))
                .baseline("A")
                .variant("B")
                .warmup(ofSeconds(1))
                .measure(ofSeconds(4))
                .rounds(20);
        Comparison sliced = Benchmarks.report("slices", twins);
        Comparison whole = Benchmarks.report("whole trials", twins.wholeTrials());
        Benchmarks.say("the deviation of whole trials over that of slices: %.1f", whole.noise() / sliced.noise());
    }

    private static void byDefault(Experiment experiment, Workload load) {
        Benchmarks.report(
                "by default",
                experiment.workload(load).baseline("A").variant("B").rounds(16));
    }

    static void pgbench() {
        byDefault(
                Experiment.of("noise-pgbench", Benchmarks.SERVER),
                Pgbench.selectOnly().scale(10).clients(4));
    }

    static void chase() {
        byDefault(Experiment.of("noise-chase"), Memory.pointerChase("6MB"));
    }
}
