package dev.benchbook.kernel.benchmark;

import static java.time.Duration.ofMillis;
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

    private static Experiment twins(Experiment experiment, Workload load) {
        return experiment
                .workload(load)
                .baseline("A")
                .variant("B")
                .warmup(ofSeconds(1))
                .measure(ofSeconds(4))
                .rounds(20);
    }

    private static void bothMethods(Experiment twins) {
        Comparison sliced = Benchmarks.report("slices", twins);
        Comparison whole = Benchmarks.report("whole trials", twins.wholeTrials());
        Benchmarks.say("the deviation of whole trials over that of slices: %.1f", whole.noise() / sliced.noise());
    }

    static void jdbc() {
        bothMethods(twins(
                Experiment.of("noise", Benchmarks.SERVER),
                Jdbc.selectOnly().scale(10).clients(4)));
    }

    static void pgbench() {
        bothMethods(twins(
                Experiment.of("noise-pgbench", Benchmarks.SERVER),
                Pgbench.selectOnly().scale(10).clients(4)));
    }

    static void chase() {
        bothMethods(twins(Experiment.of("noise-chase"), Memory.pointerChase("4MB"))
                .warmup(ofMillis(200))
                .measure(ofSeconds(1))
                .rounds(30));
    }

    static void writes() {
        Benchmarks.report(
                "TPC-B",
                twins(
                        Experiment.of("write-bias", Benchmarks.SERVER),
                        Jdbc.tpcb().scale(10).clients(4)));
    }
}
