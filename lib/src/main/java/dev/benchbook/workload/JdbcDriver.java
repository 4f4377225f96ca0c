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
    private final List<Crew> crews;
    private final Schedule schedule;
    private final RandomGenerator random;
    private final int threads;
    private final Semaphore finished = new Semaphore(0);
    private final List<BlockingQueue<Stretch>> orders = new ArrayList<>();
    private final List<Thread> started = new ArrayList<>();

    /** The slices of a first round showed that transactions are too long for them. */
    public static final class TooSlowForSlices extends Exception {
        private static final long serialVersionUID = 1;
    }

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
     * @param trying whether to give up, and not just warn, if transactions prove too long for slices
     */
    public static void run(
            List<? extends Target> targets,
            Schedule schedule,
            @Nullable Duration slice,
            boolean trying,
            RandomGenerator random)
            throws InterruptedException, TooSlowForSlices {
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
            if (trying && driver.crews.stream().anyMatch(Crew::slow)) {
                throw new TooSlowForSlices();
            }
            driver.eachAwake(
                    crew -> {
                        crew.flushStatistics();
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
                Crew crew = crews.get(stretch.target());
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
            throws InterruptedException, TooSlowForSlices {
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
                    throw new TooSlowForSlices();
                }
            }
        }
    }

    private void load(Crew crew, long ownStart, long length, long dropped) throws InterruptedException {
        int clients = crew.clients.size();
        crew.target.stretchBegins();
        Stretch stretch = new Stretch(crews.indexOf(crew), System.nanoTime(), ownStart, length, dropped);
        orders.subList(0, clients).forEach(queue -> queue.add(stretch));
        int second = Stretch.second(ownStart);
        for (int last = Stretch.second(ownStart + length - 1); second < last && crew.working(); second++) {
            TimeUnit.NANOSECONDS.sleep((second + 1) * Stretch.SECOND - stretch.own(System.nanoTime()));
            crew.target.stretchEnds(second);
        }
        finished.acquire(clients);
        if (crew.working()) { // clients at a fixed rate are done early, but the time is still this server's
            TimeUnit.NANOSECONDS.sleep(ownStart + length - stretch.own(System.nanoTime()));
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
