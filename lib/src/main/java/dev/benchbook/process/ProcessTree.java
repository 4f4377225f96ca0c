package dev.benchbook.process;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Internal. A process and its descendants, including those in other sessions. Not thread-safe. */
public final class ProcessTree {
    private final Pid root;
    private List<Pid> members = List.of();
    private final Map<Pid, List<String>> threads = new HashMap<>();
    private String lastPid = "";
    private String lastPidAtRest = "";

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
     * Whether no PID has been allocated since the last listing. If so, none of its PIDs has been reused.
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
            Set<Pid> family = new HashSet<>();
            Stream.concat(Stream.of(root), members.stream()).forEach(known -> addWithDescendants(known, family));
            members = family.stream()
                    .sorted(Comparator.comparingLong(Pid::startTicks).thenComparingLong(Pid::number))
                    .toList();
        }
        return members;
    }

    /** The members as they are now, whether or not a PID has been allocated. */
    List<Pid> relist() {
        lastPid = "";
        return members();
    }

    /** Notes that no member was running during the last listing. */
    void markAtRest() {
        lastPidAtRest = lastPid;
    }

    /** Whether no PID has been allocated since then. */
    boolean isAsAtRest() {
        return lastPidAtRest.equals(lastPid) && isCurrent();
    }

    /** Reads only the tree's own files. {@link ProcessHandle#descendants} would read those of every process on the machine. */
    private void addWithDescendants(Pid process, Set<Pid> family) {
        if (!family.contains(process) && process.alive()) {
            family.add(process);
            for (String thread : threads.computeIfAbsent(process, ProcessTree::threadsOf)) {
                for (String child : StringUtils.split(ProcFiles.readAll(thread + "/children"))) {
                    Pid.of(Long.parseLong(child)).ifPresent(found -> addWithDescendants(found, family));
                }
            }
        }
    }

    /** Whether this kernel lists each thread's children, which needs CONFIG_PROC_CHILDREN. */
    public static boolean isSupported() {
        return Files.exists(Path.of("/proc/thread-self/children"));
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

    static List<String> threadsOf(Pid process) {
        String tasks = "/proc/" + process.number() + "/task/";
        return Stream.of(requireNonNullElse(new File(tasks).list(), new String[0]))
                .map(id -> tasks + id)
                .toList();
    }
}
