package dev.benchbook.process;

import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNullElseGet;

import dev.benchbook.failure.Require;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Stops and continues a process tree with SIGSTOP and SIGCONT, which needs no privilege. A stopped process
 * cannot notice its parent's death, so each descendant is registered with the owner before it is stopped.
 */
public final class Freezer implements AutoCloseable {
    /** Stopping takes this long even for a process that is asleep, or that computes. It does no work meanwhile. */
    private static final long USUAL_STOP_NANOS = 500_000;

    private static final long POLL_NANOS = 100_000;
    private static final Duration LONGEST_STOP = ofMinutes(1);

    private final ProcessTree tree;
    private final ProcessOwner owner;

    /** Children before their parents. */
    private final SequencedSet<Pid> frozen = new LinkedHashSet<>();

    /** The members that were waiting for a child, as after vfork, and so have yet to stop. */
    private final Set<Pid> waitingParents = new HashSet<>();

    private Set<Pid> registered = Set.of();
    private ProcessOwner.@Nullable Register register;

    /** The owner must have adopted the tree's root. */
    public Freezer(ProcessTree tree, ProcessOwner owner) {
        this.tree = tree;
        this.owner = owner;
    }

    /**
     * Stops all members except the exempt PIDs, and waits until they have stopped. A signal takes effect only when a system call
     * returns, so that can take long.
     *
     * @param working which members do the load's work
     * @return the nanoseconds for which one of those worked on
     */
    public long freeze(Set<Long> exempt, Predicate<Pid> working) {
        long began = System.nanoTime();
        return freezeAll(exempt, members -> {
            members.reversed().forEach(this::signal); // the newest do the load's work
            long overrun = awaitStop(members.stream().filter(working).toList(), began);
            awaitStop(members.stream().filter(working.negate()).toList(), began);
            return overrun;
        });
    }

    /** The same for all members, each only once its parent has stopped. A shell with job control gives up on a child that it sees stop. */
    long freezeParentsFirst() {
        long began = System.nanoTime();
        return freezeAll(Set.of(), members -> {
            long overrun = 0;
            for (Pid member : members) {
                signal(member);
                overrun = Math.max(overrun, awaitStop(List.of(member), began));
            }
            return overrun;
        });
    }

    private long freezeAll(Set<Long> exempt, ToLongFunction<List<Pid>> stop) {
        long overrun = stop.applyAsLong(take(
                tree.isCurrent()
                        ? tree.listed()
                        : tree.listed().stream().filter(Pid::alive).toList(),
                exempt));
        // Only a listing of stopped processes is complete: a running one may be in the middle of a fork.
        if (!tree.isAsAtRest()) {
            for (List<Pid> more = take(tree.relist(), exempt); !more.isEmpty(); more = take(tree.relist(), exempt)) {
                overrun = Math.max(overrun, stop.applyAsLong(more));
            }
            tree.markAtRest();
        }
        // A child may have released its parent just before it stopped.
        List<Pid> parents = List.copyOf(waitingParents);
        awaitStop(parents, System.nanoTime());
        waitingParents.clear();
        return overrun;
    }

    private void signal(Pid member) {
        Libc.kill(member.number(), Libc.SIGSTOP);
    }

    /** Returns until when one of them was at work, in nanoseconds after {@code since}; 0 if all stopped at once. */
    @SuppressWarnings("ThreadPriorityCheck") // the process may need this thread's CPU in order to stop
    private long awaitStop(List<Pid> members, long since) {
        long began = System.nanoTime();
        long running = 0;
        for (Pid member : members) {
            for (String thread : ProcessTree.threadsOf(member)) {
                // The signal is repeated as another process may have continued it. One that it is refused for cannot be
                // waited for.
                while (isAtWork(member, thread) && Libc.kill(member.number(), Libc.SIGSTOP)) {
                    running = System.nanoTime() - began;
                    Require.that(
                            running < LONGEST_STOP.toNanos(),
                            "A process did not stop within a minute, as it hangs in a system call. Check the disks and mounts that it uses.");
                    if (running < POLL_NANOS) {
                        Thread.yield();
                    } else {
                        LockSupport.parkNanos(POLL_NANOS);
                    }
                }
            }
        }
        return running > USUAL_STOP_NANOS ? began + running - since : 0;
    }

    /** After vfork a parent waits, uninterruptibly, for a child that may be stopped. */
    private boolean isAtWork(Pid member, String thread) {
        return switch (ProcFiles.state(thread)) {
            case 'R', 'S' -> true;
            case 'D' -> {
                boolean waits = !ProcFiles.read(thread + "/children").isEmpty();
                if (waits) {
                    waitingParents.add(member);
                }
                yield !waits;
            }
            default -> false;
        };
    }

    /** Registers these members, oldest first, and returns those that are still to be stopped. */
    private List<Pid> take(List<Pid> members, Set<Long> exempt) {
        if (!registered.containsAll(members)) {
            List<Pid> descendants = members.stream()
                    .filter(member -> !registered.contains(member) && !member.equals(tree.root()))
                    .toList();
            if (!descendants.isEmpty()) {
                register = requireNonNullElseGet(register, owner::register);
                register.add(descendants);
            }
            registered = Set.copyOf(members);
        }
        List<Pid> running = members.stream()
                .filter(member -> !exempt.contains(member.number()) && !frozen.contains(member))
                .toList();
        running.forEach(frozen::addFirst);
        return running;
    }

    /** Continues the stopped members that match. Safe from PID reuse: a stopped parent cannot reap a killed child. */
    public void thaw(Predicate<Pid> chosen) {
        for (Iterator<Pid> members = frozen.iterator(); members.hasNext(); ) {
            Pid member = members.next();
            if (chosen.test(member)) {
                Libc.kill(member.number(), Libc.SIGCONT);
                members.remove();
            }
        }
    }

    public void thaw() {
        thaw(_ -> true);
    }

    /** Kills any descendant that was ever frozen and is still alive. Call it after the root has exited. */
    @Override
    public void close() {
        if (register != null) {
            register.close();
        }
    }
}
