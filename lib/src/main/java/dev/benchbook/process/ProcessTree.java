package dev.benchbook.process;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Internal. A process and its descendants, including those in other sessions. Not thread-safe. */
public final class ProcessTree {
    private final Pid root;
    private List<Pid> members = List.of();
    private final Map<Pid, List<String>> threads = new HashMap<>();
    private String lastPid = "";

    public ProcessTree(Pid root) {
        this.root = root;
    }

    public Pid root() {
        return root;
    }

    /** The PID that the kernel allocated last, to a process or a thread. */
    private static String lastPid() {
        String line = ProcFiles.read("/proc/loadavg");
        return line.substring(line.lastIndexOf(' ') + 1);
    }

    /**
     * Whether no PID has been allocated since the last listing. If so, the listing is complete and none of its PIDs has
     * been reused.
     */
    boolean isCurrent() {
        return !lastPid.isEmpty() && lastPid.equals(lastPid());
    }

    /**
     * The members, oldest first. A process that was orphaned after it was first listed stays a member. Some may have
     * exited.
     */
    public List<Pid> members() {
        if (!isCurrent()) {
            lastPid = lastPid();
            threads.clear();
            Set<Pid> family = new HashSet<>(List.of(root));
            family.addAll(root.descendants());
            for (Pid known : members) {
                if (!family.contains(known) && known.alive()) {
                    family.add(known);
                    family.addAll(known.descendants());
                }
            }
            members = family.stream()
                    .sorted(Comparator.comparingLong(Pid::startTicks).thenComparingLong(Pid::number))
                    .toList();
        }
        return members;
    }

    /** The members at the last listing. */
    List<Pid> listed() {
        return members;
    }

    /** The /proc directories of the threads of the matching members, newest process first. */
    public List<String> threads(Predicate<Pid> chosen) {
        List<String> all = new ArrayList<>();
        for (Pid member : members().reversed()) {
            if (chosen.test(member)) {
                all.addAll(threads.computeIfAbsent(member, ProcessTree::threadsOf));
            }
        }
        return all;
    }

    private static List<String> threadsOf(Pid process) {
        String tasks = "/proc/" + process.number() + "/task/";
        return Stream.of(requireNonNullElse(new File(tasks).list(), new String[0]))
                .map(id -> tasks + id)
                .toList();
    }
}
