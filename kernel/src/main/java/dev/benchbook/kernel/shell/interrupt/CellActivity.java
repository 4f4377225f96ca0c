package dev.benchbook.kernel.shell.interrupt;

import static java.util.stream.Collectors.joining;

import dev.benchbook.kernel.shell.jdk.WrapperClasses;
import dev.benchbook.kernel.shell.output.CellExecution;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The threads and processes that work for the running cell, and that an interrupt therefore stops. */
public final class CellActivity {
    private final CellExecution cell;
    private final ThreadGroup group;

    /** Threads with a higher ID were started during the cell. */
    private final long firstThreadId = Thread.ofPlatform().unstarted(() -> {}).threadId();

    private final Set<String> wrappers = ConcurrentHashMap.newKeySet();
    private final Set<Thread> threads = new HashSet<>();
    private final Set<ProcessHandle> processes = new HashSet<>();

    /** Listed while the cell compiles, as that reads all of /proc. */
    private CompletableFuture<Set<ProcessHandle>> olderChildren = CompletableFuture.supplyAsync(
            CellActivity::children, Thread.ofPlatform().name("children").daemon()::start);

    CellActivity(CellExecution cell, ThreadGroup group) {
        this.cell = cell;
        this.group = group;
    }

    public CellExecution cell() {
        return cell;
    }

    private static Set<ProcessHandle> children() {
        return ProcessHandle.current().children().collect(Collectors.toSet());
    }

    /** Spares the processes that have been started so far. */
    public void keepProcesses() {
        olderChildren = CompletableFuture.completedFuture(children());
    }

    /** Must return before any code of the cell runs. */
    void awaitOlderProcesses() {
        olderChildren.join();
    }

    /** Records a class as this cell's code. */
    public void addClass(String name) {
        wrappers.add(WrapperClasses.of(name));
    }

    boolean compiled(String className) {
        return wrappers.contains(WrapperClasses.of(className));
    }

    private Stream<Thread> threadsBesides(Thread cellThread) {
        Thread[] all = new Thread[group.activeCount() + 16];
        return Arrays.stream(all, 0, group.enumerate(all)).filter(thread -> !thread.equals(cellThread));
    }

    private static boolean runs(Thread thread, Predicate<String> className) {
        return Stream.of(thread.getStackTrace())
                .map(StackTraceElement::getClassName)
                .anyMatch(className);
    }

    /**
     * Interrupts the threads and terminates the processes that have not been signalled yet, and returns whether there
     * were any. An older thread counts while it runs this cell's code, as an executor's does.
     */
    boolean signalNew(Thread cellThread) {
        List<Thread> newThreads = threadsBesides(cellThread)
                .filter(thread -> !threads.contains(thread)
                        && (thread.threadId() > firstThreadId || runs(thread, this::compiled)))
                .toList();
        List<ProcessHandle> newProcesses = children().stream()
                .filter(child -> !olderChildren.join().contains(child))
                .flatMap(child -> Stream.concat(Stream.of(child), child.descendants()))
                .filter(process -> !processes.contains(process))
                .toList();
        newThreads.forEach(Thread::interrupt);
        newProcesses.forEach(ProcessHandle::destroy);
        threads.addAll(newThreads);
        processes.addAll(newProcesses);
        return !newThreads.isEmpty() || !newProcesses.isEmpty();
    }

    /** The signalled threads, less the older ones that have gone on to other work. */
    List<Thread> threads() {
        return threads.stream()
                .filter(thread -> thread.threadId() > firstThreadId || runs(thread, this::compiled))
                .toList();
    }

    boolean isQuiet() {
        return threads().stream().noneMatch(thread -> thread.getState() == Thread.State.RUNNABLE)
                && processes.stream().noneMatch(ProcessHandle::isAlive);
    }

    void killProcesses() {
        processes.forEach(ProcessHandle::destroyForcibly);
    }

    void reportOtherBusyThreads(Thread cellThread) {
        String names = threadsBesides(cellThread)
                .filter(thread ->
                        thread.getState() == Thread.State.RUNNABLE && runs(thread, WrapperClasses::isCellCode))
                .map(Thread::getName)
                .sorted()
                .collect(joining(", "));
        if (!names.isEmpty()) {
            cell.print(
                    "stderr",
                    "These threads still run the notebook's code: " + names
                            + ". Stop them, or restart the kernel, before you measure.\n");
        }
    }
}
