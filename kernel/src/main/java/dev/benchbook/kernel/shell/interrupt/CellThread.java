package dev.benchbook.kernel.shell.interrupt;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

import dev.benchbook.kernel.shell.output.CellExecution;
import dev.benchbook.kernel.shell.output.Interrupt;
import dev.benchbook.kernel.shell.output.StreamRouter;
import dev.benchbook.text.Units;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The thread that runs user code. All cells share it, so thread-local values and confined arenas persist. It is
 * separate from the compiler's thread, where an interrupt would close the compiler's open files.
 */
public final class CellThread {
    private static final long STACK_BYTES = 16 * Units.MB;
    private static final int RESERVE_BYTES = 12 << 20;
    private static final Duration POLL_INTERVAL = ofMillis(100);
    private static final int POLLS_BEFORE_FORCE = 10;
    private static final int POLLS_BEFORE_GIVING_UP = 60;

    private final ClassLoader loader;
    private final ThreadGroup group = new ThreadGroup("cells") {
        @Override
        public void uncaughtException(Thread thread, Throwable thrown) {
            if (!(thrown instanceof Interrupt)) {
                super.uncaughtException(thread, thrown);
            }
        }
    };
    private Runner runner;
    private @Nullable CellActivity running;
    private boolean stopped;

    /** Freed on OutOfMemoryError, leaving enough heap to report the error and to compile a cell that frees more. */
    private byte @Nullable [] reserve = new byte[RESERVE_BYTES];

    public CellThread(ClassLoader loader) {
        this.loader = loader;
        runner = startRunner();
    }

    private static final class Runner extends Thread {
        private volatile @Nullable CellTask<?> task;
        private volatile boolean abandoned;

        Runner(ThreadGroup group) {
            super(group, null, "cell", STACK_BYTES);
        }

        @Override
        public void run() {
            while (!abandoned) {
                try {
                    runOrWait();
                } catch (Interrupt e) {
                    // A forced stop arrived after the code had returned.
                }
            }
        }

        private void runOrWait() {
            Thread.interrupted();
            CellTask<?> next = task;
            if (next == null || next.isDone()) {
                next = null; // a parked frame would keep the task's value from being collected
                LockSupport.park();
            } else {
                next.run();
            }
        }

        void submit(CellTask<?> next) {
            task = next;
            LockSupport.unpark(this);
        }
    }

    private Runner startRunner() {
        Runner started = new Runner(group);
        started.setDaemon(false);
        started.setContextClassLoader(loader);
        started.start();
        return started;
    }

    public void begin(CellExecution cell) {
        running = new CellActivity(cell, group);
        stopped = false;
        Runtime heap = Runtime.getRuntime();
        if (reserve == null && heap.maxMemory() - heap.totalMemory() + heap.freeMemory() > 4L * RESERVE_BYTES) {
            reserve = new byte[RESERVE_BYTES];
        }
    }

    /** What the running cell has started. */
    public CellActivity activity() {
        return requireNonNull(running);
    }

    /** An interrupt that came during a compilation still has to stop what earlier lines of the cell started. */
    public void end() {
        if (activity().cell().isInterrupted() && !stopped) {
            stop(() -> true);
        }
        running = null;
    }

    /** Runs user code until it returns or is interrupted. The exception's cause is what the code threw. */
    public <T extends @Nullable Object> T call(Callable<T> code) throws ExecutionException {
        CellExecution cell = activity().cell();
        CellTask<T> task = new CellTask<>(
                () -> {
                    StreamRouter.enter(cell);
                    if (cell.isInterrupted()) {
                        throw new Interrupt();
                    }
                    return code.call();
                },
                cell::wake);
        activity().awaitOlderProcesses();
        runner.submit(task);
        try {
            while (!task.isDone() && !cell.isInterrupted()) {
                cell.awaitWake();
            }
            if (cell.isInterrupted()) {
                stop(task::isDone);
                throw new ExecutionException("", requireNonNullElseGet(task.thrown(), Interrupt::new));
            }
            Throwable thrown = task.thrown();
            if (thrown != null
                    && (thrown instanceof OutOfMemoryError || thrown.getCause() instanceof OutOfMemoryError)) {
                reserve = null;
            }
            return task.result();
        } finally {
            runner.task = null;
        }
    }

    /**
     * Interrupts the cell's threads and terminates its processes, then escalates to {@link ForcedStop} and SIGKILL. It
     * looks for them again at each step, as the cell may start more while it unwinds.
     */
    private void stop(BooleanSupplier returned) {
        stopped = true;
        CellActivity activity = activity();
        InterruptCheck.arm(activity::compiled);
        runner.interrupt();
        for (int poll = 1; poll <= POLLS_BEFORE_GIVING_UP; poll++) {
            activity.signalNew(runner);
            if (poll % POLLS_BEFORE_FORCE == 1) {
                InterruptCheck.cancelStatements();
            }
            pause();
            boolean done = returned.getAsBoolean();
            if (done && ((!activity.signalNew(runner) && activity.isQuiet()) || poll > 2 * POLLS_BEFORE_FORCE)) {
                break;
            }
            if (poll % POLLS_BEFORE_FORCE == 0) {
                if (!done) {
                    ForcedStop.force(runner);
                }
                activity.threads().forEach(ForcedStop::force);
            }
            if (poll == POLLS_BEFORE_GIVING_UP - POLLS_BEFORE_FORCE) {
                activity.killProcesses();
            }
        }
        activity.killProcesses();
        InterruptCheck.disarm();
        activity.reportOtherBusyThreads(runner);
        boolean blocked = !returned.getAsBoolean() && runner.isAlive();
        if (blocked) {
            activity.cell()
                    .print(
                            "stderr",
                            "The cell is blocked in a call that cannot be interrupted, and has been left"
                                    + " there. Its variables are kept. Restart the kernel to be rid of it.\n");
        }
        if (blocked || !answers()) {
            runner.abandoned = true;
            runner = startRunner();
        }
    }

    /** Whether the thread still runs tasks. A forced stop that is pending hits this one, and not the next cell. */
    private boolean answers() {
        CellTask<Boolean> probe = new CellTask<>(() -> true, () -> {});
        runner.submit(probe);
        for (int poll = 0; poll < POLLS_BEFORE_GIVING_UP && !probe.isDone() && runner.isAlive(); poll++) {
            pause();
        }
        return probe.isDone() && runner.isAlive();
    }

    private static void pause() {
        try {
            Thread.sleep(POLL_INTERVAL);
        } catch (InterruptedException e) {
            // Only the kernel's own thread waits here, and it has nothing to be cancelled.
        }
    }
}
