package dev.benchbook.kernel.shell;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;

import dev.benchbook.model.Units;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The thread that runs user code. All cells share it, so thread-local values and confined arenas persist. It is
 * separate from the compiler's thread, where an interrupt would close the compiler's open files.
 */
final class CellThread {
    private static final long STACK_BYTES = 16 * Units.MB;
    private static final int RESERVE_BYTES = 12 << 20;
    private static final Duration POLL_INTERVAL = ofMillis(100);
    private static final int POLLS_BEFORE_FORCE = 10;
    private static final int POLLS_BEFORE_GIVING_UP = 60;

    private final ClassLoader loader;
    private final ThreadGroup group = new ThreadGroup("cells") {
        @Override
        public void uncaughtException(Thread thread, Throwable thrown) {
            if (!(thrown instanceof InterruptCheck.Interrupt)) {
                super.uncaughtException(thread, thrown);
            }
        }
    };
    private final Semaphore events = new Semaphore(0);
    private BlockingQueue<Runnable> tasks = new LinkedBlockingQueue<>();
    private Thread thread;
    private volatile @Nullable Running running;

    /** Freed on OutOfMemoryError, leaving enough heap to report the error and to compile a cell that frees more. */
    private volatile byte @Nullable [] reserve = new byte[RESERVE_BYTES];

    /** The running cell. Threads with a higher ID, and child processes not in the set, were started by it. */
    private record Running(CellExecution cell, long firstThreadId, Set<ProcessHandle> olderChildren) {}

    CellThread(ClassLoader loader) {
        this.loader = loader;
        thread = start(tasks);
    }

    private Thread start(BlockingQueue<Runnable> queue) {
        Thread started = Thread.ofPlatform()
                .group(group)
                .name("cell")
                .stackSize(STACK_BYTES)
                .daemon(false)
                .unstarted(() -> {
                    while (true) {
                        try {
                            queue.take().run();
                        } catch (InterruptedException | InterruptCheck.Interrupt e) {
                            // The interrupt arrived after its task had finished.
                        }
                    }
                });
        started.setContextClassLoader(loader);
        started.start();
        return started;
    }

    void begin(CellExecution cell) {
        running = new Running(cell, Thread.ofPlatform().unstarted(() -> {}).threadId(), children());
        Runtime heap = Runtime.getRuntime();
        if (reserve == null && heap.maxMemory() - heap.totalMemory() + heap.freeMemory() > 4L * RESERVE_BYTES) {
            reserve = new byte[RESERVE_BYTES];
        }
    }

    void end() {
        running = null;
    }

    private static Set<ProcessHandle> children() {
        return ProcessHandle.current().children().collect(Collectors.toSet());
    }

    /** Stops the running cell, if there is one. Any thread may call this. */
    void interrupt() {
        Running current = running;
        if (current != null) {
            current.cell().markInterrupted();
            events.release();
        }
    }

    /** Runs user code until it returns or is interrupted. The exception's cause is what the code threw. */
    <T extends @Nullable Object> T call(Callable<T> code) throws ExecutionException {
        Running current = requireNonNull(running);
        FutureTask<T> task =
                new FutureTask<>(() -> {
                    StreamRouter.enter(current.cell());
                    InterruptCheck.stop();
                    return code.call();
                }) {
                    @Override
                    protected void setException(Throwable thrown) {
                        if (thrown instanceof OutOfMemoryError || thrown.getCause() instanceof OutOfMemoryError) {
                            reserve = null;
                        }
                        super.setException(thrown);
                    }

                    @Override
                    protected void done() {
                        events.release();
                    }
                };
        tasks.add(task);
        try {
            while (!task.isDone() && !current.cell().isInterrupted()) {
                events.acquire();
            }
            if (current.cell().isInterrupted()) {
                stop(current, task);
                throw new ExecutionException(
                        task.state() == Future.State.FAILED ? task.exceptionNow() : new InterruptCheck.Interrupt());
            }
            return task.get();
        } catch (InterruptedException e) {
            throw new ExecutionException(e);
        }
    }

    /**
     * Interrupts the cell's threads and terminates its processes, then escalates to {@link ForcedStop} and SIGKILL. If
     * the cell thread is still blocked, abandons it and starts a new one, so that later cells can run.
     */
    private void stop(Running current, Future<?> task) throws InterruptedException {
        List<ProcessHandle> processes = children().stream()
                .filter(child -> !current.olderChildren().contains(child))
                .flatMap(child -> Stream.concat(Stream.of(child), child.descendants()))
                .toList();
        Thread[] all = new Thread[group.activeCount() + 16];
        List<Thread> cellThreads = Arrays.stream(all, 0, group.enumerate(all))
                .filter(candidate -> candidate.threadId() > current.firstThreadId())
                .toList();
        InterruptCheck.arm();
        thread.interrupt();
        cellThreads.forEach(Thread::interrupt);
        processes.forEach(ProcessHandle::destroy);
        Thread.ofPlatform().daemon().start(InterruptCheck::cancelStatements);
        for (int poll = 1; poll <= POLLS_BEFORE_GIVING_UP; poll++) {
            Thread.sleep(POLL_INTERVAL);
            List<Thread> busy = Stream.concat(cellThreads.stream(), task.isDone() ? Stream.empty() : Stream.of(thread))
                    .filter(candidate -> candidate.getState() == Thread.State.RUNNABLE)
                    .toList();
            boolean quiet = busy.isEmpty() && processes.stream().noneMatch(ProcessHandle::isAlive);
            if (task.isDone() && (quiet || poll > 2 * POLLS_BEFORE_FORCE)) {
                break;
            }
            if (poll % POLLS_BEFORE_FORCE == 0) {
                busy.forEach(ForcedStop::force);
            }
            if (poll == POLLS_BEFORE_GIVING_UP - POLLS_BEFORE_FORCE) {
                processes.forEach(ProcessHandle::destroyForcibly);
            }
        }
        processes.forEach(ProcessHandle::destroyForcibly);
        InterruptCheck.disarm();
        if (!task.isDone()) {
            current.cell()
                    .print(
                            "stderr",
                            "The cell is blocked in a call that cannot be interrupted, and has been left"
                                    + " there. Its variables are kept. Restart the kernel to be rid of it.\n");
            tasks = new LinkedBlockingQueue<>();
            thread = start(tasks);
        }
    }
}
