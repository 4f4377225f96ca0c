package dev.benchbook.kernel.benchmark;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.benchbook.host.Journal;
import dev.benchbook.model.LoadTotals;
import dev.benchbook.model.Readings;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Transactions;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Pause;
import dev.benchbook.probe.Probe;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.WorkloadRequirements;
import dev.benchbook.workload.jdbc.JdbcDriver;
import dev.benchbook.workload.sql.Target;
import java.lang.management.ManagementFactory;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** The CPU time of the probes that are always on, and apart from it that of pausing servers between slices. */
final class ProbeCost implements Target {
    private static final Transactions LOAD =
            WorkloadRequirements.transactions(Jdbc.selectOnly().clients(4).spec());

    private final Cluster cluster;
    private final List<Probe> probes;
    private final Pause pause;
    private long probing;
    private long pausing;

    private ProbeCost(Journal journal) throws SQLException {
        cluster = Benchmarks.serverFor(LOAD, journal);
        probes = Probe.forServer(cluster, cluster.connect(), LOAD, LOAD, List.of());
        pause = new Pause(cluster);
    }

    /** Slices go first, so that the JVM is as cold as a worker's. */
    static void run() throws Exception {
        for (int servers : new int[] {2, 1}) {
            try (Journal journal = Journal.openAlone("probes", _ -> {})) {
                List<ProbeCost> all = new ArrayList<>();
                while (all.size() < servers) {
                    all.add(new ProbeCost(journal));
                }
                Duration slice = servers == 1 ? null : ofMillis(20);
                long began = System.nanoTime();
                JdbcDriver.run(all, Schedule.of(ofSeconds(3), ofSeconds(20), 1), slice, false, new SplittableRandom());
                double percent = (System.nanoTime() - began) / 100.0;
                Benchmarks.say(
                        "%s: the probes take %.2f%% of a core, and pausing %.2f%%",
                        slice == null ? "whole trials" : "slices",
                        all.stream().mapToLong(one -> one.probing).sum() / percent,
                        all.stream().mapToLong(one -> one.pausing).sum() / percent);
            }
        }
    }

    private static long cpuNanos(Runnable work) {
        long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        work.run();
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before;
    }

    private void tell(Consumer<Probe> news) {
        probing += cpuNanos(() -> probes.forEach(news));
    }

    @Override
    public void clientConnected(long backend) {
        pause.except(backend);
    }

    @Override
    public void awake(boolean awake) {
        pausing += cpuNanos(awake ? pause::end : pause::begin);
    }

    @Override
    public void measuringBegins() {
        tell(Probe::begin);
    }

    @Override
    public void stretchBegins() {
        tell(Probe::enter);
    }

    @Override
    public void stretchEnds(int second) {
        tell(probe -> probe.leave(second));
    }

    @Override
    public void measured(Readings readings, LoadTotals totals) {
        tell(probe -> probe.end(readings, totals));
    }

    @Override
    public Transactions workload() {
        return LOAD;
    }

    @Override
    public Cluster cluster() {
        return cluster;
    }

    @Override
    public void failed(String reason) {
        throw new IllegalStateException(reason);
    }
}
