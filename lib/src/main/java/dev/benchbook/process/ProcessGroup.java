package dev.benchbook.process;

import java.util.List;

/** Internal. A child with its descendants, which may start more at any time, as something that is frozen between slices. */
public final class ProcessGroup implements AutoCloseable {
    private final ChildProcess leader;
    private final ProcessTree tree;
    private final Freezer freezer;
    private final BusyThreadPlacement placement;
    private long thawedAt = System.nanoTime();
    private long lastSlice;

    /** The child must lead its session, as those do that {@link Command} starts. */
    public ProcessGroup(ChildProcess leader, ProcessOwner owner) {
        this.leader = leader;
        tree = new ProcessTree(leader.pid());
        freezer = new Freezer(tree, owner);
        placement = new BusyThreadPlacement(tree);
    }

    public long leader() {
        return leader.pid().number();
    }

    private void signalGroup(int signal) {
        if (leader.process().isAlive()) {
            Libc.kill(-leader(), signal);
        }
    }

    /** One signal stops the group at once, before the freezer has listed it and found those that left it. Returns the nanoseconds for which it worked on. */
    public long freeze() {
        signalGroup(Libc.SIGSTOP);
        lastSlice = System.nanoTime() - thawedAt;
        return freezer.freezeParentsFirst();
    }

    /** Chooses the CPUs that the next {@link #thaw} resumes it on. */
    public void place() {
        placement.pin(lastSlice);
    }

    public void thaw() {
        thawedAt = System.nanoTime();
        freezer.thaw();
        signalGroup(Libc.SIGCONT);
        placement.unpin();
    }

    /** The PIDs, oldest first. Some may have exited. */
    public List<Long> processes() {
        return tree.members().stream().map(Pid::number).toList();
    }

    /** The /proc directories of all its threads. */
    public List<String> threads() {
        return tree.threads(_ -> true);
    }

    /** Kills the descendants while the leader still holds them together, and with one signal any that are being started. */
    @Override
    public void close() {
        leader.pid().descendants().forEach(descendant -> descendant.signal(Libc.SIGKILL));
        signalGroup(Libc.SIGKILL);
        leader.close();
        freezer.close();
    }
}
