package dev.benchbook.process;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * Resumes the threads that were busy in a program's last slice on the first CPUs, so that a single one runs on the same CPU in every variant.
 * CPUs differ in speed from moment to moment, and Linux would leave each variant on one of its own. Threads that chose their CPUs are left alone.
 */
final class BusyThreadPlacement {
    private final ProcessTree tree;
    private final List<Integer> cpus = Affinity.cpusOf(0);
    private final RandomPlacement placement = new RandomPlacement(cpus, new SplittableRandom());
    /** Each thread's nanoseconds on a CPU, by its /proc directory. */
    private Map<String, Long> runTimes = Map.of();

    private boolean pinned;

    BusyThreadPlacement(ProcessTree tree) {
        this.tree = tree;
    }

    private static long id(String thread) {
        return Long.parseLong(StringUtils.substringAfterLast(thread, '/'));
    }

    /** Call it while they are frozen, after a slice of this length. */
    void pin(long sliceNanos) {
        Map<String, Long> before = runTimes;
        runTimes = tree.threads(_ -> true).stream()
                .collect(Collectors.toMap(
                        thread -> thread,
                        thread -> NumberUtils.toLong(
                                StringUtils.substringBefore(ProcFiles.read(thread + "/schedstat"), ' '))));
        List<String> busy = runTimes.entrySet().stream()
                .filter(thread -> thread.getValue() - before.getOrDefault(thread.getKey(), 0L) > sliceNanos / 2)
                .map(Map.Entry::getKey)
                .filter(thread -> Affinity.cpusOf(id(thread)).equals(cpus))
                .toList();
        pinned = !busy.isEmpty();
        placement.pin(busy);
    }

    /** Call it as soon as they have been thawed. A thread or process that was started in between has inherited a single CPU, and is freed too. */
    void unpin() {
        placement.unpin();
        if (pinned) {
            pinned = false;
            tree.threads(_ -> true).stream()
                    .filter(thread -> !runTimes.containsKey(thread)
                            && Affinity.cpusOf(id(thread)).size() == 1)
                    .forEach(thread -> Affinity.move(id(thread), cpus));
        }
    }
}
