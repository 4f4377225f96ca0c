package dev.benchbook.load.jdbc;

import static java.time.Duration.ofNanos;

import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.load.LoadContext;
import dev.benchbook.load.script.ScriptRunner;
import dev.benchbook.load.sql.TransactionRunner;
import dev.benchbook.load.tpcc.TpccRunner;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Sql;
import dev.benchbook.process.Libc;
import dev.benchbook.process.Pid;
import dev.benchbook.process.Watchdog;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** One connection to one server, and its measurements. Not thread-safe, except where a method says so. */
final class JdbcClient {
    private static final Set<String> RETRIABLE = Set.of("40001", "40P01");
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final long IDLE = Long.MIN_VALUE;

    final int number;
    final long backend;
    final LatencyBuffer latencies;
    final ClientTimeline timeline;

    /** Totals over the counted transactions while measuring: the number that succeeded, and the time that all took. */
    long done;

    long nanos;
    long headline;
    long failed;
    long retries;

    /** Totals while measuring: all successful transactions, counted or not, and this thread's CPU time. */
    long executed;

    long cpuNanos;

    final TransactionLengths lengths = new TransactionLengths();
    final Connection connection;

    private final VariantClock clock;
    private final Optional<Pid> process;
    private final TransactionRunner runner;
    private final Transactions spec;
    private final RandomGenerator seeds;
    private final AtomicLong busySince = new AtomicLong(IDLE);

    /** At a fixed rate: when the next transaction is due, on the variant's timeline. */
    private long due;

    private JdbcClient(
            Session session, Transactions spec, LoadContext context, int number, long seed, LatencyBuffer latencies) {
        this.spec = spec;
        this.number = number;
        this.latencies = latencies;
        clock = context.clock();
        seeds = new SplittableRandom(seed);
        due = -context.schedule().warmup().toNanos() + nextArrivalGap();
        timeline = new ClientTimeline(context.schedule());
        connection = session.connection();
        runner = session.runner();
        backend = session.backend();
        process = Pid.of(backend);
    }

    private record Session(Connection connection, TransactionRunner runner, long backend) {}

    static JdbcClient connect(
            Cluster cluster, Transactions spec, LoadContext context, int number, long seed, LatencyBuffer latencies)
            throws SQLException {
        Connection connection = connect(cluster, spec);
        try (Watchdog _ = Watchdog.after(Watchdog.STEP, () -> Sql.abort(connection))) {
            return new JdbcClient(
                    new Session(connection, runner(connection, spec, number), flushStatistics(connection)),
                    spec,
                    context,
                    number,
                    seed,
                    latencies);
        }
    }

    static TransactionRunner runner(Connection connection, Transactions spec, int number) throws SQLException {
        return spec.isTpcc()
                ? new TpccRunner(
                        connection, spec.data().scale(), number, spec.client().count())
                : ScriptRunner.prepare(connection, spec, number);
    }

    /** A session like one of pgbench's: the same settings, the same protocol, and untyped text both ways. */
    static Connection connect(Cluster cluster, Transactions spec) throws SQLException {
        Connection connection = cluster.endpoint(spec.client().transport())
                .connect(Map.of(
                        "stringtype",
                        "unspecified",
                        "binaryTransfer",
                        Boolean.toString(spec.isTpcc()),
                        "maxSendBufferSize",
                        "8192",
                        "prepareThreshold",
                        spec.client().protocol() == Transactions.Protocol.PREPARED ? "1" : "0",
                        "preferQueryMode",
                        spec.client().protocol() == Transactions.Protocol.SIMPLE ? "simple" : "extended"));
        cluster.plainSession().applyTo(connection);
        return connection;
    }

    void flushStatistics() {
        flushStatistics(connection);
    }

    /** Makes the backend publish its counters now, and returns its PID. */
    private static long flushStatistics(Connection connection) {
        return Long.parseLong(
                Sql.rows(connection, Sql.text("flush-statistics")).getFirst().get(1));
    }

    /** Begins its measurement again, at the start of the timeline. */
    void forget() {
        latencies.flush();
        done = 0;
        nanos = 0;
        headline = 0;
        due = nextArrivalGap();
    }

    /** The elapsed time of the current transaction; zero if there is none. Thread-safe. */
    Duration age() {
        long since = busySince.get();
        return since == IDLE ? Duration.ZERO : ofNanos(Math.max(0, clock.nanoTime() - since));
    }

    /** Runs transactions until the window closes. The transaction in progress is completed. */
    void run(LoadWindow window, @Nullable SliceAffinity affinity) throws SQLException {

        long cpuBefore = THREADS.getCurrentThreadCpuTime();
        if (spec.client().paced()) {
            runPaced(window);
        } else {
            runInClosedLoop(window, affinity);
        }
        busySince.set(IDLE);
        cpuNanos += window.isMeasured() ? THREADS.getCurrentThreadCpuTime() - cpuBefore : 0;
    }

    private void runInClosedLoop(LoadWindow window, @Nullable SliceAffinity affinity) throws SQLException {
        if (affinity != null) {
            affinity.pin(backend);
            try {
                transactUncounted(window, clock.nanoTime());
            } finally {
                affinity.unpin(backend);
            }
        } else if (window.waitsForAll()) {
            transactUncounted(window, clock.nanoTime());
        }
        long now = clock.nanoTime();
        window.started(now);
        while (!window.hasOpened(now)) {
            now = transactUncounted(window, now);
        }
        long from = now;
        do {
            now = transact(window, now, now, true);
        } while (now - window.closes() < 0);
        addTime(window, from, now);
        window.counted();
        while (window.needsLoad()) {
            now = transactUncounted(window, now);
        }
    }

    /**
     * Counts the window's time. If the client is behind schedule at either end, that end moves to the start of its
     * first counted transaction or the end of its last.
     */
    private void runPaced(LoadWindow window) throws SQLException {
        long from = window.opens();
        long now = clock.nanoTime();
        boolean counted = false;
        while (now - window.closes() < 0 && window.clockAt(due) - window.closes() < 0) {
            long scheduled = window.clockAt(due);
            if (now - scheduled < 0) {
                busySince.set(IDLE);
                LockSupport.parkNanos(scheduled - now);
                now = clock.nanoTime();
            } else {
                boolean counts = window.hasOpened(now);
                from = counts && !counted && scheduled - from < 0 ? now : from;
                counted |= counts;
                now = transact(window, now, scheduled, counts);
                due += nextArrivalGap();
            }
        }
        boolean behind = window.clockAt(due) - window.closes() < 0;
        if (counted || !behind) {
            addTime(window, from, behind ? now : window.closes());
        }
    }

    private void addTime(LoadWindow window, long from, long to) {
        timeline.addTime(window, from, to);
        nanos += window.isMeasured() ? to - from : 0;
    }

    private long nextArrivalGap() {
        return spec.client().paced()
                ? (long) (seeds.nextExponential()
                        * spec.client().count()
                        / spec.client().rate()
                        * Window.SECOND)
                : 0;
    }

    private long transactUncounted(LoadWindow window, long now) throws SQLException {
        return transact(window, now, now, false);
    }

    /** Runs one transaction, with retries, and returns its end time. */
    private long transact(LoadWindow window, long began, long scheduled, boolean counts) throws SQLException {
        busySince.lazySet(began);
        long seed = seeds.nextLong();
        int measured = counts && window.isMeasured() ? 1 : 0;
        for (int tries = 1; ; tries++) {
            try {
                boolean isHeadline = runner.transact(new SplittableRandom(seed));
                long ended = end(began);
                executed += window.isMeasured() ? 1 : 0;
                if (counts) {
                    timeline.addTransaction(window, began, ended, ended - scheduled);
                }
                if (measured == 1) {
                    done++;
                    headline += isHeadline ? 1 : 0;
                    latencies.record(ended - scheduled);
                }
                return ended;
            } catch (SQLException e) {
                if (e.getSQLState() == null || !RETRIABLE.contains(e.getSQLState())) {
                    throw e;
                }
                if (ScriptRunner.inTransaction(connection)) {
                    try (Statement statement = connection.createStatement()) {
                        statement.execute("ROLLBACK");
                    }
                }
                if (tries == spec.client().maxTries()) {
                    failed += measured;
                    return end(began);
                }
                retries += measured;
            }
        }
    }

    private long end(long began) {
        long ended = Math.max(began, clock.nanoTime()); // the clock can overshoot while it is being paused
        lengths.add(ended - began);
        return ended;
    }

    /** Aborts the connection, which releases any locks that other clients wait for. Thread-safe. */
    void close() {
        Sql.abort(connection);
    }

    /**
     * Closes, and also terminates the backend, which would otherwise keep running its statement during the other
     * variants' slices.
     */
    void terminate() {
        close();
        process.ifPresent(pid -> pid.signal(Libc.SIGTERM));
    }
}
