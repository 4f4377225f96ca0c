package dev.benchbook.system.service;

import dev.benchbook.host.Host;
import dev.benchbook.process.Pid;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * What a server has done so far, as far as it shows that a client came.
 *
 * @param threadSeconds the CPU time of its living threads, which Linux counts finely
 * @param allSeconds that with the threads and children that have ended, in hundredths of a second
 * @param peers the other ends of its TCP connections
 */
record Activity(double threadSeconds, double allSeconds, Set<String> peers) {
    static final Activity NONE = new Activity(0, 0, Set.of());

    /** A server that is idle takes less than this share of a busy client's CPU time. */
    private static final double LEAST_SHARE = 0.01;

    /** The coarse count can advance by this much through rounding alone. */
    private static final double ROUNDING_SECONDS = 0.02;

    static Activity of(Host host, List<String> threads, List<Long> processes, Set<String> peers) {
        long nanos = threads.stream()
                .mapToLong(thread -> NumberUtils.toLong(StringUtils.substringBefore(
                        host.read(thread + "/schedstat").orElse(""), ' ')))
                .sum();
        long ticks = processes.stream()
                .flatMap(pid -> Pid.stat(pid).stream())
                .flatMap(stat -> stat.subList(14, 18).stream())
                .mapToLong(Long::parseLong)
                .sum();
        return new Activity(nanos / 1e9, ticks / 100.0, peers);
    }

    /** Whether a client that used so much CPU time since then was this server's. */
    boolean showsClientSince(Activity then, double clientSeconds) {
        return !then.peers.containsAll(peers)
                || Math.max(threadSeconds - then.threadSeconds, allSeconds - then.allSeconds - ROUNDING_SECONDS)
                        > LEAST_SHARE * clientSeconds;
    }
}
