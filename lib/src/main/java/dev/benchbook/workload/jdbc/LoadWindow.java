package dev.benchbook.workload.jdbc;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * A spell of load on one server: a slice, or all of a whole trial's warm-up or measurement. Times are nanoseconds, by
 * {@code System.nanoTime} unless they are called own: a variant's own clock runs only under load, from 0 where
 * measuring begins.
 *
 * <p>A transaction counts, with all of its time, if it begins in the stretch's window. Clients that compete are faster
 * while some are still to start or have stopped, so the window opens only when each has finished a transaction, and
 * all go on until the last that counts has ended.
 */
final class LoadWindow {
    static final long SECOND = 1_000_000_000;

    final int target;
    final long ownStart;
    final long length;

    /** How much of its start is not counted. */
    final long dropped;

    private final boolean steady;
    private final AtomicInteger starting;
    private final AtomicInteger counting;

    /** The moment at which the own clock reads {@link #ownStart}. It does not change once settled. */
    private volatile long origin = System.nanoTime();

    private volatile boolean settled;

    /** {@code competing} is the number of clients that must all be at work in the window; 0 if that does not matter. */
    LoadWindow(int target, long ownStart, long length, long dropped, int competing) {
        this.target = target;
        this.ownStart = ownStart;
        this.length = length;
        this.dropped = dropped;
        steady = competing > 1;
        settled = !steady;
        starting = new AtomicInteger(competing);
        counting = new AtomicInteger(competing);
    }

    /** Whether each client must finish a transaction and call {@link #started} before the window opens. */
    boolean waitsForAll() {
        return steady;
    }

    void started(long now) {
        if (steady && starting.decrementAndGet() == 0) {
            origin = now - opens() > 0 ? now - dropped : opens() - dropped;
            settled = true;
        }
    }

    /** Whether the window has opened by then. It may have closed again. */
    boolean hasOpened(long now) {
        return settled && now - opens() >= 0;
    }

    /** A client's last transaction that counts has ended. */
    void counted() {
        counting.decrementAndGet();
    }

    /** Whether a client that has been counted must go on, for the sake of the others. */
    boolean needsLoad() {
        return steady && counting.get() > 0;
    }

    long opens() {
        return origin + dropped;
    }

    long closes() {
        return origin + length;
    }

    boolean isMeasured() {
        return ownStart >= 0;
    }

    long own(long nanoTime) {
        return ownStart + (nanoTime - origin);
    }

    long nanoTime(long own) {
        return origin + (own - ownStart);
    }

    int lastSecond() {
        return second(ownStart + length - 1);
    }

    static int second(long own) {
        return (int) Math.floorDiv(own, SECOND);
    }
}
