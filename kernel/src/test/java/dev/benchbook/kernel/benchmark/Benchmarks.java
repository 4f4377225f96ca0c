package dev.benchbook.kernel.benchmark;

import dev.benchbook.analysis.Comparison;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.Screen;
import dev.benchbook.host.Directories;
import dev.benchbook.host.Journal;
import dev.benchbook.model.Units;
import dev.benchbook.model.WorkloadSpec;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Installation;
import dev.benchbook.postgres.Snapshots;
import dev.benchbook.process.Affinity;
import dev.benchbook.workload.WorkloadRequirements;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The benchmarks behind docs/performance.md. benchmarks/run starts them; they are no part of the tests. */
public final class Benchmarks {
    static final Path CHECKOUT = Path.of(System.getProperty("checkout"));

    private Benchmarks() {}

    interface Benchmark {
        void run() throws Throwable;
    }

    public static void main(String[] names) throws Throwable {
        Map<String, Benchmark> all = new TreeMap<>(Map.of(
                "noise",
                Method::noise,
                "write-bias",
                Method::writeBias,
                "planted",
                Method::planted,
                "write-pair",
                Method::writePair,
                "driver",
                DriverComparison::run,
                "worker-memory",
                Costs::workerMemory,
                "probes",
                ProbeCost::run,
                "chase",
                Chase::run,
                "analysis",
                Costs::analysis,
                "kernel",
                KernelRace::run));
        if (names.length == 0 || !all.keySet().containsAll(List.of(names))) {
            System.err.println("Name one or more of: " + String.join(" ", all.keySet()));
            System.exit(2);
        }
        Screen.install(() -> new Screen() {
            @Override
            public void show(String id, Bundle bundle) {}

            @Override
            public void update(String id, Bundle bundle) {}

            @Override
            public void clear(boolean wait) {}
        });
        for (String name : names) {
            System.out.println("== " + name);
            all.get(name).run();
        }
        System.exit(0);
    }

    /** A running server with the load's data, which ends with the journal. */
    static Cluster serverFor(WorkloadSpec load, Journal journal) {
        Installation installation = Installation.at(null);
        Cluster cluster = new Cluster(journal, installation, Directories.scratch());
        cluster.restore(new Snapshots(journal)
                .of(installation, List.of(), Map.of(), WorkloadRequirements.dataset(load), () -> {}));
        cluster.settle();
        cluster.start(Map.of(), Affinity.ANYWHERE);
        return cluster;
    }

    static void say(String pattern, Object... values) {
        System.out.println(Units.format(pattern, values));
    }

    static void say(String label, Comparison comparison) {
        say(
                "%s: ratio %.4f, 95%% %.4f to %.4f, 99%% %.4f to %.4f, a round's deviation %.2f%%",
                label,
                comparison.ratio(),
                comparison.low(),
                comparison.high(),
                comparison.low(0.99),
                comparison.high(0.99),
                100 * comparison.noise());
    }
}
