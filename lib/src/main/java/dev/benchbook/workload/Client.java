package dev.benchbook.workload;

import dev.benchbook.model.Schedule;
import dev.benchbook.model.WorkloadSpec;
import dev.benchbook.postgres.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One connection to one server, and what has been measured on it. One thread at a time uses it. */
final class Client {
    private static final Set<String> RETRIABLE = Set.of("40001", "40P01");

    final Latencies latencies;
    final long[] done;
    final long[] latencyNanos;
    final int firstSecond;
    long headline;
    long failed;
    long retries;

    /** In the last stretch, the time in transactions that were longer than the part of it that is dropped. */
    long slowNanos;

    private final Connection connection;
    private final Terminal terminal;
    private final WorkloadSpec.Transactions spec;
    private final RandomGenerator seeds;
    private final long backend;
    private long due;

    Client(Target target, int number, Schedule schedule, long seed, Latencies latencies) throws SQLException {
        this.latencies = latencies;
        spec = target.workload();
        seeds = new SplittableRandom(seed);
        due = -schedule.warmup().toNanos() + gap();
        firstSecond = Stretch.second(-schedule.warmup().toNanos());
        done = new long[Stretch.second(schedule.measure().toNanos() - 1) + 1 - firstSecond];
        latencyNanos = new long[done.length];
        connection = target.cluster()
                .connect(Map.of(
                        "stringtype",
                        "unspecified",
                        "maxSendBufferSize",
                        "8192",
                        "prepareThreshold",
                        spec.protocol().equals("prepared") ? "1" : "0",
                        "preferQueryMode",
                        spec.protocol().equals("simple") ? "simple" : "extended"));
        terminal = spec.scripts().isEmpty()
                ? new TpccTerminal(connection, spec.scale(), number)
                : new ScriptTerminal(connection, spec, number);
        backend = flushStatistics();
        target.clientConnected(backend);
    }

    /** Makes the backend publish its counters now, and returns its process number. */
    long flushStatistics() {
        return Long.parseLong(
                Sql.rows(connection, Sql.text("flush-statistics")).getFirst().get(1));
    }

    /** Runs transactions until the stretch is over. The one under way is finished. */
    void run(Stretch stretch, @Nullable Seat seat) throws SQLException {
        long end = stretch.ownStart() + stretch.length();
        boolean paced = spec.rate() > 0;
        slowNanos = 0;
        if (seat != null && !paced) {
            seat.take(backend);
            try {
                long now = stretch.own(System.nanoTime());
                transact(stretch, now, now);
            } finally {
                seat.leave(backend);
            }
        }
        for (long now = stretch.own(System.nanoTime()); now < end && !(paced && due >= end); ) {
            if (paced && now < due) {
                LockSupport.parkNanos(due - now);
                now = stretch.own(System.nanoTime());
            } else {
                now = transact(stretch, now, paced ? due : now);
                due += gap();
            }
        }
    }

    private long gap() {
        return spec.rate() > 0 ? (long) (seeds.nextExponential() * spec.clients() / spec.rate() * Stretch.SECOND) : 0;
    }

    private long transact(Stretch stretch, long began, long scheduled) throws SQLException {
        long seed = seeds.nextLong();
        int measuring = began >= 0 && stretch.counts(began) ? 1 : 0;
        for (int tries = 1; ; tries++) {
            try {
                boolean isHeadline = terminal.transact(new SplittableRandom(seed));
                long ended = stretch.own(System.nanoTime());
                // Throughput goes by the end and latency by the beginning, or long transactions would be lost.
                if (stretch.counts(ended)) {
                    done[Stretch.second(ended) - firstSecond]++;
                    latencyNanos[Stretch.second(ended) - firstSecond] += ended - scheduled;
                    headline += isHeadline && ended >= 0 ? 1 : 0;
                }
                if (measuring == 1) {
                    latencies.record(ended - scheduled);
                }
                slowNanos += ended - began > stretch.dropped() ? ended - began : 0;
                return ended;
            } catch (SQLException e) {
                if (e.getSQLState() == null || !RETRIABLE.contains(e.getSQLState())) {
                    throw e;
                }
                try (Statement statement = connection.createStatement()) {
                    statement.execute("ROLLBACK");
                }
                if (tries == spec.maxTries()) {
                    failed += measuring;
                    return stretch.own(System.nanoTime());
                }
                retries += measuring;
            }
        }
    }

    /** Drops the connection, and with it any locks that other clients wait for. Any thread may do this. */
    void close() {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException e) {
            // It is gone already.
        }
    }
}
