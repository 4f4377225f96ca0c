package dev.benchbook.system.postgres;

import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Moment;
import dev.benchbook.model.run.Readings;
import dev.benchbook.postgres.Sql;
import dev.benchbook.system.Companion;
import dev.benchbook.text.Units;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Internal. Sessions that each repeat an operation on a thread of their own, from the start of the warm-up to the end of the trial. */
public final class BusySessions implements Companion {
    private static final Set<String> RETRIABLE = Set.of("40001", "40P01");

    private final String subject;
    private final Sessions sessions;
    private final Work work;
    private final RandomGenerator seeds;
    private final Overlap overlap = new Overlap();
    private final List<Thread> threads = new ArrayList<>();
    private volatile @Nullable String failure;
    private volatile boolean closed;
    private boolean measuring;

    /** What they do. */
    public interface Work {
        /** Returns one session's operation, which draws what it needs from {@code random}. */
        Operation prepare(Connection connection, int session, RandomGenerator random) throws SQLException;

        /** The nanoseconds from when an operation was due until the next is; 0 if each follows the last at once. */
        long gap(RandomGenerator random);

        /** Whether operations that are overdue queue up, as a load's do. Otherwise they are dropped, and a deadlock is a failure. */
        boolean isLoad();

        Readings readings(Overlap overlap);

        /** What else must hold of the work that was done in the measurement. */
        default Optional<Evidence> evidence(Overlap overlap) {
            return Optional.empty();
        }
    }

    public interface Operation {
        void run() throws SQLException;
    }

    public BusySessions(String subject, Sessions sessions, Work work, long seed) {
        this.subject = subject;
        this.sessions = sessions;
        this.work = work;
        seeds = new SplittableRandom(seed);
    }

    @Override
    public void resume() {
        if (measuring) {
            overlap.open(System.nanoTime());
        }
        while (threads.size() < sessions.connections().size()) {
            int session = threads.size();
            RandomGenerator random = new SplittableRandom(seeds.nextLong());
            threads.add(Thread.ofPlatform().daemon().start(() -> repeat(session, random)));
        }
    }

    private void repeat(int session, RandomGenerator random) {
        Connection connection = sessions.connections().get(session);
        try {
            Operation operation = work.prepare(connection, session, random);
            // With a phase that is drawn, a measurement of any length gets its fair share on average.
            long due = System.nanoTime() + (long) (random.nextDouble() * work.gap(random));
            while (awaitUnlessClosed(due)) {
                long began = System.nanoTime();
                overlap.begin(session, began);
                boolean succeeded = attempt(operation, connection);
                long ended = System.nanoTime();
                overlap.end(session, work.isLoad() ? due : began, ended, succeeded);
                long gap = work.gap(random);
                due = gap == 0 ? ended : work.isLoad() ? due + gap : Math.max(ended, due + gap);
            }
        } catch (SQLException | RuntimeException e) {
            failure = String.valueOf(e.getMessage());
        }
    }

    private boolean awaitUnlessClosed(long due) {
        while (!closed && System.nanoTime() < due) {
            LockSupport.parkNanos(due - System.nanoTime());
        }
        return !closed;
    }

    private boolean attempt(Operation operation, Connection connection) throws SQLException {
        try {
            operation.run();
            return true;
        } catch (SQLException e) {
            if (!work.isLoad() || !RETRIABLE.contains(String.valueOf(e.getSQLState()))) {
                throw e;
            }
            Sql.rows(connection, "ROLLBACK");
            return false;
        }
    }

    @Override
    public void beginMeasuring() {
        measuring = true;
    }

    @Override
    public void pause() {
        if (measuring) {
            overlap.close(System.nanoTime());
        }
    }

    @Override
    public List<Long> processes() {
        return sessions.backends();
    }

    @Override
    public List<Evidence> evidence(Moment moment) {
        int count = sessions.backends().size();
        int present = sessions.seen().present();
        List<Evidence> evidence = new ArrayList<>();
        if (moment == Moment.AFTER) {
            double busy = overlap.busySeconds() / count;
            String failed = failure;
            evidence.add(Evidence.of(
                    subject,
                    "to run during the measurement",
                    failed != null
                            ? "that it failed: " + failed
                            : busy > 0
                                    ? Units.format("it ran for %.3g of %.3g s", busy, overlap.seconds())
                                    : "that it never ran. Measure for longer than its period",
                    failed == null && busy > 0));
            work.evidence(overlap).ifPresent(evidence::add);
        }
        evidence.add(Evidence.of(
                subject + "'s sessions", Integer.toString(count), Integer.toString(present), present == count));
        return evidence;
    }

    @Override
    public Readings readings() {
        return work.readings(overlap);
    }

    @Override
    public void close() {
        closed = true;
        threads.forEach(LockSupport::unpark);
        sessions.close();
    }
}
