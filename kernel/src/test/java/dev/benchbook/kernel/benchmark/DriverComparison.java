package dev.benchbook.kernel.benchmark;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.benchbook.analysis.Compare;
import dev.benchbook.host.Journal;
import dev.benchbook.model.LoadTotals;
import dev.benchbook.model.Readings;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Transactions;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Sql;
import dev.benchbook.process.ChildProcess;
import dev.benchbook.process.Libc;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.WorkloadRequirements;
import dev.benchbook.workload.jdbc.JdbcDriver;
import dev.benchbook.workload.sql.Target;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/** The JDBC driver against pgbench on one server. They take turns of 100 ms, with pgbench stopped in between, so that the machine's drift cancels. */
final class DriverComparison implements Target {
    private static final Duration TURN = ofMillis(100);

    private final Cluster cluster;
    private final Transactions load;
    private ChildProcess pgbench;
    private long pgbenchNanos;
    private double tps;

    private DriverComparison(Journal journal, int clients) {
        load = WorkloadRequirements.transactions(
                Jdbc.selectOnly().scale(5).clients(clients).spec());
        cluster = Benchmarks.serverFor(load, journal);
    }

    static void run() throws Exception {

        for (int clients : new int[] {1, 4, 32}) {
            double[][] figures = new double[2][6];
            for (int round = 0; round < figures[0].length; round++) {
                try (Journal journal = Journal.openAlone("driver", _ -> {})) {
                    DriverComparison duel = new DriverComparison(journal, clients);
                    figures[0][round] = duel.fight();
                    figures[1][round] = duel.tps;
                }
            }
            Benchmarks.say("JDBC over pgbench, " + clients + " clients", Compare.paired(figures[0], figures[1]));
        }
    }

    /** Returns pgbench's throughput. Both get fresh backends on a warm server. */
    private double fight() throws Exception {
        JdbcDriver.run(List.of(this), Schedule.of(Duration.ZERO, ofSeconds(1), 1), null, false, new SplittableRandom());
        pgbench = cluster.client(cluster.installation().program("pgbench"))
                .with(
                        "-n",
                        "-S",
                        "-M",
                        "prepared",
                        "-T",
                        600,
                        "-c",
                        load.client().count(),
                        "-j",
                        Math.min(load.client().count(), Runtime.getRuntime().availableProcessors()))
                .start(cluster.journal());
        long began = System.nanoTime();
        try (Connection connection = cluster.connect()) { // its time runs from when all of its clients are connected
            while (Sql.rows(
                            connection,
                            "SELECT 1 FROM pg_stat_activity WHERE query LIKE 'SELECT abalance%' AND application_name = 'pgbench'")
                    .isEmpty()) {
                began = System.nanoTime();
            }
        }
        pgbench.pid().signal(Libc.SIGSTOP);
        pgbenchNanos = System.nanoTime() - began;
        JdbcDriver.run(List.of(this), Schedule.of(Duration.ZERO, ofSeconds(3), 1), TURN, false, new SplittableRandom());
        pgbench.pid().signal(14); // SIGALRM: its time is up
        pgbench.pid().signal(Libc.SIGCONT);
        return 1e9
                * Long.parseLong(
                        pgbench.await(_ -> {}).output().replaceFirst("(?s).*actually processed: (\\d+).*", "$1"))
                / pgbenchNanos;
    }

    @Override
    public void stretchBegins() {
        if (pgbench != null) {
            long began = System.nanoTime();
            pgbench.pid().signal(Libc.SIGCONT);
            LockSupport.parkNanos(TURN.toNanos());
            pgbench.pid().signal(Libc.SIGSTOP);
            pgbenchNanos += System.nanoTime() - began;
        }
    }

    @Override
    public Transactions workload() {
        return load;
    }

    @Override
    public Cluster cluster() {
        return cluster;
    }

    @Override
    public void measured(Readings readings, LoadTotals totals) {
        tps = readings.metric("tps").orElseThrow().value();
    }

    @Override
    public void failed(String reason) {
        throw new IllegalStateException(reason);
    }
}
