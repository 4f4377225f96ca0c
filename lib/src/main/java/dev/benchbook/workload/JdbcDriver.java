package dev.benchbook.workload;

import dev.benchbook.host.Host;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Units;
import dev.benchbook.process.Placing;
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

    private final List<Crew> crews;
    private final Schedule schedule;
    private final RandomGenerator random;
    private final int threads;
    private final Semaphore finished = new Semaphore(0);
    private final List<BlockingQueue<Stretch>> orders = new ArrayList<>();
    private final List<Thread> started = new ArrayList<>();

    private JdbcDriver(List<? extends Target> targets, Schedule schedule, RandomGenerator random) {
        crews = targets.stream().map(Crew::new).toList();
        this.schedule = schedule;
        this.random = random;
        threads = targets.stream()
                .mapToInt(target -> target.workload().clients())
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
                    crew -> {
                        crew.flushStatistics();
                        crew.target.measuringBegins();
                    },
                    slice != null);
            driver.phase(0, schedule.measure().toNanos(), slice, trying);
            if (trying) {
                driver.checkWrites();
                for (Crew crew : driver.crews) {
                    if (crew.slow()) {
                        throw crew.tooSlow();
                    }
                }
            }
            driver.eachAwake(
                    crew -> {
                        crew.flushStatistics();
                        crew.checkSessions();
                        crew.report();
                    },
                    false);
        }
    }

    private void connect() {
        for (int number = 0; number < threads; number++) {
            long seed = random.nextLong(); // every server gets the same requests
            for (Crew crew : shuffled()) {
                try {
                    if (crew.working() && number < crew.target.workload().clients()) {
                        crew.connect(schedule, seed);
                    }
                } catch (SQLException | BenchbookException e) {
                    crew.fail(e);
                }
            }
        }
        for (int number = 0; number < threads; number++) {
            int own = number;
            BlockingQueue<Stretch> queue = new LinkedBlockingQueue<>();
            orders.add(queue);
            started.add(Thread.ofPlatform()
                    .name("client-" + number)
                    .daemon()
                    .stackSize(512 * Units.KB)
                    .start(() -> serve(own, queue)));
        }
        finished.acquireUninterruptibly(threads);
    }

    private void serve(int number, BlockingQueue<Stretch> queue) {
        try {
            Placing.pin(crews.getFirst().target.clientCpus());
            Host.LOCAL
                    .read("/proc/thread-self/status")
                    .ifPresent(status -> crews.forEach(crew -> crew.target.clientStarted(status)));
        } catch (BenchbookException e) {
            crews.forEach(crew -> crew.fail(e));
        }
        Seat seat = crews.size() > 1 && crews.stream().noneMatch(crew -> crew.target.pinned())
                ? Seat.of(number, Host.LOCAL.cpus())
                : null;
        try {
            while (true) {
                finished.release();
                Stretch stretch = queue.take();
                Crew crew = crews.get(stretch.target);
                try {
                    crew.clients.get(number).run(stretch, seat);
                } catch (SQLException | RuntimeException | OutOfMemoryError e) {
                    crew.fail(e);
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
            crews.forEach(crew -> crew.target.awake(false));
        }
        for (long turn = 0; turn < turns && to > from; turn++) {
            long length = (to - from) / turns;
            for (Crew crew : shuffled()) {
                if (crew.working()) {
                    crew.target.awake(true);
                    load(crew, from + turn * length, length, slice == null ? 0 : length / 10);
                    crew.target.awake(slice == null);
                }
                if (trying && crew.hopelesslySlow()) {
                    throw crew.tooSlow();
                }
            }
            if (trying && turn == EARLY_TURN) {
                checkWrites();
            }
        }
    }

    private void checkWrites() throws UnfitForSlices {
        List<Boolean> writes = new ArrayList<>();
        eachAwake(crew -> writes.add(crew.target.writesUnexpectedly()), true);
        if (writes.contains(true)) {
            throw new UnfitForSlices.Writes();
        }
    }

    private void load(Crew crew, long ownStart, long length, long dropped) throws InterruptedException {
        int clients = crew.clients.size();
        crew.target.stretchBegins();
        boolean competing = ownStart >= 0 && crew.target.workload().rate() == 0;
        Stretch stretch = new Stretch(crews.indexOf(crew), ownStart, length, dropped, competing ? clients : 0);
        orders.subList(0, clients).forEach(queue -> queue.add(stretch));
        Stalls stalls = new Stalls(crew, schedule.transactionLimit());
        int second = Stretch.second(ownStart);
        // Clients at a fixed rate are done early, but the time is still this server's.
        for (boolean running = true; running || (crew.working() && System.nanoTime() - stretch.closes() < 0); ) {
            long now = System.nanoTime();
            boolean ticking = second < stretch.lastSecond();
            long untilTick = ticking ? stretch.nanoTime((second + 1) * Stretch.SECOND) - now : Stretch.SECOND;
            if (untilTick <= 0 && stretch.hasOpened(now)) {
                crew.target.stretchEnds(second++);
            } else if (!running) {
                TimeUnit.NANOSECONDS.sleep(Math.min(untilTick, stretch.closes() - now));
            } else if (finished.tryAcquire(
                    clients, untilTick > 0 ? untilTick : Stretch.SECOND / 10, TimeUnit.NANOSECONDS)) {
                running = false;
            } else if (crew.working()) {
                stalls.find().map(BenchbookException::new).ifPresent(crew::fail);
            }
        }
        crew.target.stretchEnds(second);
        crew.account(stretch);
    }

    private void eachAwake(Consumer<Crew> action, boolean thenPause) {
        for (Crew crew : shuffled()) {
            crew.target.awake(true);
            action.accept(crew);
            crew.target.awake(!thenPause);
        }
    }

    private List<Crew> shuffled() {
        List<Crew> order = new ArrayList<>(crews);
        Collections.shuffle(order, random);
        return order;
    }

    @Override
    public void close() {
        started.forEach(Thread::interrupt);
        crews.forEach(crew -> crew.clients.forEach(Client::close));
    }
}
