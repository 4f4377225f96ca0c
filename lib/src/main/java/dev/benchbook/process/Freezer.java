package dev.benchbook.process;

import static java.util.Objects.requireNonNullElseGet;

import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Stops and continues a process tree with SIGSTOP and SIGCONT, which needs no privilege. A stopped process
 * cannot notice its parent's death, so each descendant is registered with the owner before it is stopped.
 */
public final class Freezer implements AutoCloseable {
    private final ProcessTree tree;
    private final ProcessOwner owner;
    private final Set<Pid> frozen = new LinkedHashSet<>();
    private Set<Pid> registered = Set.of();
    private ProcessOwner.@Nullable Register register;

    /** The owner must have adopted the tree's root. */
    public Freezer(ProcessTree tree, ProcessOwner owner) {
        this.tree = tree;
        this.owner = owner;
    }

    /** Stops all members except the exempt PIDs. The newest are stopped first, as they do the load's work. */
    public void freeze(Set<Long> exempt) {
        List<Pid> members = tree.isCurrent()
                ? tree.listed()
                : tree.listed().stream().filter(Pid::alive).toList();
        stop(members, exempt);
        // A member may have forked before its signal arrived.
        for (boolean grew = true; grew; ) {
            grew = stop(tree.members(), exempt);
        }
    }

    /** Returns whether any member was newly stopped. */
    private boolean stop(List<Pid> members, Set<Long> exempt) {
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
        int before = frozen.size();
        for (Pid member : members.reversed()) {
            if (!exempt.contains(member.number()) && frozen.add(member)) {
                Libc.kill(member.number(), Libc.SIGSTOP);
            }
        }
        return frozen.size() > before;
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
