package dev.benchbook.system.postgres;

import static java.util.Objects.requireNonNull;

import dev.benchbook.engine.slice.Window;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Internal. How much of a measurement a companion's operations took up. Times are by {@code System.nanoTime}. Thread-safe. */
public final class Overlap {
    private final SortedMap<Integer, Long> busyBySecond = new TreeMap<>();
    private final Map<Integer, Long> underWay = new HashMap<>();
    private long from = Long.MAX_VALUE;
    private long to = Long.MAX_VALUE;
    private long count;
    private long nanos;

    synchronized void open(long now) {
        from = now;
    }

    /** Operations that are under way count up to now. */
    synchronized void close(long now) {
        underWay.values().forEach(began -> addBusy(began, now));
        to = now;
    }

    synchronized void begin(int session, long now) {
        underWay.put(session, now);
    }

    /** An operation's time counts from when it was {@code due}. */
    synchronized void end(int session, long due, long now, boolean succeeded) {
        long began = requireNonNull(underWay.remove(session));
        if (now > from && to == Long.MAX_VALUE) {
            addBusy(began, now);
            count += succeeded ? 1 : 0;
            nanos += succeeded ? now - due : 0;
        }
    }

    private void addBusy(long began, long ended) {
        for (long at = Math.max(began, from); at < ended; ) {
            int second = Window.second(at - from);
            long next = Math.min(ended, from + (second + 1) * Window.SECOND);
            busyBySecond.merge(second, next - at, Long::sum);
            at = next;
        }
    }

    public synchronized double seconds() {
        return (to - from) / 1e9;
    }

    /** Summed over its sessions. */
    public synchronized double busySeconds() {
        return busyBySecond.values().stream().mapToLong(Long::longValue).sum() / 1e9;
    }

    /** The operations that ended in it. */
    public synchronized double count() {
        return (double) count;
    }

    public synchronized double meanSeconds() {
        return nanos / 1e9 / count;
    }

    /** For each whole second, the percentage of it. */
    public synchronized List<Double> percentBySecond() {
        return IntStream.range(0, (int) Math.max(1, Math.round(seconds())))
                .mapToObj(second -> 100.0 * busyBySecond.getOrDefault(second, 0L) / Math.min(Window.SECOND, to - from))
                .toList();
    }
}
