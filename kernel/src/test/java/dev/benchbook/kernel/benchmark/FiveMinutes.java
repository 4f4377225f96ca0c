package dev.benchbook.kernel.benchmark;

import static java.time.Duration.ofMinutes;

import dev.benchbook.experiment.Experiment;
import dev.benchbook.workload.Jdbc;

/** What a time budget buys on the first notebook's load. */
final class FiveMinutes {
    private FiveMinutes() {}

    static void twins() {
        Experiment twins = Experiment.of("five-minutes", Benchmarks.SERVER)
                .workload(Jdbc.selectOnly().scale(50).clients(4))
                .baseline("A")
                .variant("B")
                .within(ofMinutes(5));
        for (int run = 1; run <= 3; run++) {
            Benchmarks.report("run " + run, twins);
        }
    }
}
