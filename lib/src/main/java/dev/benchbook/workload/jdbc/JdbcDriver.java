package dev.benchbook.workload.jdbc;

import dev.benchbook.host.Host;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Units;
import dev.benchbook.process.Affinity;
import dev.benchbook.workload.sql.Target;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Drives one server through a whole trial, or several in slices. The same threads drive every server, each
 * with a connection to all of them, so nothing about a thread can be mistaken for a difference between variants.
 */
public final class JdbcDriver implements AutoCloseable {
    /** After so many turns a load has shown whether it writes. */
    private static final int EARLY_TURN = 5;

    private final List<ClientGroup> groups;
    private final Schedule schedule;
    private final RandomGenerator random;
    private final int threads;
    private final Semaphore finished = new Semaphore(0);
    private final List<BlockingQueue<LoadWindow>> orders = new ArrayList<>();
    private final List<Thread> started = new ArrayList<>();

    private JdbcDriver(List<? extends Target> targets, Schedule schedule, RandomGenerator random) {
        groups = targets.stream().map(ClientGroup::new).toList();
        this.schedule = schedule;
        this.random = random;
        threads = targets.stream()
                .mapToInt(target -> target.workload().client().count())
                .max()
                .orElseThrow();
    }

    /**
     * Runs the load and tells each target the outcome.
     *
     * @param slice absent for a whole trial
     * @param trying whether to give up, and not just warn, if the load proves unfit for these slices
     */
    public static void run(
            List<? extends Target> targets,
            Schedule schedule,
            @Nullable Duration slice,
            boolean trying,
            RandomGenerator random)
            throws InterruptedException, UnfitForSlices {
        try (JdbcDriver driver = new JdbcDriver(targets, schedule, random)) {
            driver.connect();
            driver.phase(-schedule.warmup().toNanos(), 0, slice, trying);
            driver.eachAwake(
                    group -> {
                        group.flushStatistics();
                        group.target.measuringBegins();
                    },
                    slice != null);
            driver.phase(0, schedule.measure().toNanos(), slice, trying);
            if (trying) {
                driver.checkWrites();
                for (ClientGroup group : driver.groups) {
                    if (group.slow()) {
                        throw group.tooSlow();
                    }
                }
            }
            driver.eachAwake(
                    group -> {
                        group.flushStatistics();
                        group.checkSessions();
                        group.report();
                    },
                    false);
        }
    }

    private void connect() {
        for (int number = 0; number < threads; number++) {
            long seed = random.nextLong(); // every server gets the same requests
            for (ClientGroup group : shuffled()) {
                try {
                    if (group.working()
                            && number < group.target.workload().client().count()) {
                        group.connect(schedule, seed);
                    }
                } catch (SQLException | BenchbookException e) {
                    group.fail(e);
                }
            }
        }
        for (int number = 0; number < threads; number++) {
            int own = number;
            BlockingQueue<LoadWindow> queue = new LinkedBlockingQueue<>();
            orders.add(queue);
            started.add(Thread.ofPlatform()
                    .name("client-" + number)
                    .daemon()
                    .stackSize(512 * Units.KB)
                    .start(() -> serve(own, queue)));
        }
        finished.acquireUninterruptibly(threads);
    }

    private void serve(int number, BlockingQueue<LoadWindow> queue) {
        try {
            Affinity.pin(groups.getFirst().target.clientCpus());
            Host.LOCAL
                    .read("/proc/thread-self/status")
                    .ifPresent(status -> groups.forEach(group -> group.target.clientStarted(status)));
        } catch (BenchbookException e) {
            groups.forEach(group -> group.fail(e));
        }
        SliceAffinity seat = groups.size() > 1 && groups.stream().noneMatch(group -> group.target.pinned())
                ? SliceAffinity.of(number, Host.LOCAL.cpus())
                : null;
        try {
            while (true) {
                finished.release();
                LoadWindow window = queue.take();
                ClientGroup group = groups.get(window.target);
                try {
                    group.clients.get(number).run(window, seat);
                } catch (SQLException | RuntimeException | OutOfMemoryError e) {
                    group.fail(e);
                }
            }
        } catch (InterruptedException e) {
            // The driver is closing.
        }
    }

    /** Takes every server from one time on its own clock to another: in turns, in a new random order each time. */
    private void phase(long from, long to, @Nullable Duration slice, boolean trying)
            throws InterruptedException, UnfitForSlices {
        long turns = slice == null ? 1 : Math.ceilDiv(to - from, slice.toNanos());
        if (slice != null) {
            groups.forEach(group -> group.target.awake(false));
        }
        for (long turn = 0; turn < turns && to > from; turn++) {
            long length = (to - from) / turns;
            for (ClientGroup group : shuffled()) {
                if (group.working()) {
                    group.target.awake(true);
                    load(group, from + turn * length, length, slice == null ? 0 : length / 10);
                    group.target.awake(slice == null);
                }
                if (trying && group.hopelesslySlow()) {
                    throw group.tooSlow();
                }
            }
            if (trying && turn == EARLY_TURN) {
                checkWrites();
            }
        }
    }

    private void checkWrites() throws UnfitForSlices {
        List<Boolean> writes = new ArrayList<>();
        eachAwake(group -> writes.add(group.target.writesUnexpectedly()), true);
        if (writes.contains(true)) {
            throw new UnfitForSlices.Writes();
        }
    }

    private void load(ClientGroup group, long ownStart, long length, long dropped) throws InterruptedException {
        int clients = group.clients.size();
        group.target.stretchBegins();
        boolean competing = ownStart >= 0 && group.target.workload().client().rate() == 0;
        LoadWindow window = new LoadWindow(groups.indexOf(group), ownStart, length, dropped, competing ? clients : 0);
        orders.subList(0, clients).forEach(queue -> queue.add(window));
        StallDetector stalls = new StallDetector(group, schedule.transactionLimit());
        int second = LoadWindow.second(ownStart);
        // Clients at a fixed rate are done early, but the time is still this server's.
        for (boolean running = true; running || (group.working() && System.nanoTime() - window.closes() < 0); ) {
            long now = System.nanoTime();
            boolean ticking = second < window.lastSecond();
            long untilTick = ticking ? window.nanoTime((second + 1) * LoadWindow.SECOND) - now : LoadWindow.SECOND;
            if (untilTick <= 0 && window.hasOpened(now)) {
                group.target.stretchEnds(second++);
            } else if (!running) {
                TimeUnit.NANOSECONDS.sleep(Math.min(untilTick, window.closes() - now));
            } else if (finished.tryAcquire(
                    clients, untilTick > 0 ? untilTick : LoadWindow.SECOND / 10, TimeUnit.NANOSECONDS)) {
                running = false;
            } else if (group.working()) {
                stalls.find().map(BenchbookException::new).ifPresent(group::fail);
            }
        }
        group.target.stretchEnds(second);
        group.account(window);
    }

    private void eachAwake(Consumer<ClientGroup> action, boolean thenPause) {
        for (ClientGroup group : shuffled()) {
            group.target.awake(true);
            action.accept(group);
            group.target.awake(!thenPause);
        }
    }

    private List<ClientGroup> shuffled() {
        List<ClientGroup> order = new ArrayList<>(groups);
        Collections.shuffle(order, random);
        return order;
    }

    @Override
    public void close() {
        started.forEach(Thread::interrupt);
        groups.forEach(group -> group.clients.forEach(JdbcClient::close));
    }
}
