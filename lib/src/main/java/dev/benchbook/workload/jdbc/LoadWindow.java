package dev.benchbook.workload.jdbc;

import dev.benchbook.slice.Window;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A window as the clients share it. Times are nanoseconds of the variant's clock, unless they are called points of its timeline.
 *
 * <p>A transaction counts, with all of its time, if it begins in the window. Clients that compete are faster
 * while some are still to start or have stopped, so the window opens only when each has finished a transaction, and
 * all go on until the last that counts has ended.
 */
final class LoadWindow {
    private final Window window;

    /** How much of its start is not counted. */
    private final long dropped;

    private final boolean steady;
    private final AtomicInteger starting;
    private final AtomicInteger counting;

    /** The time at which the timeline is at the start of the window. It does not change once settled. */
    private volatile long origin;

    private volatile boolean settled;

    /** {@code competing} is the number of clients that must all be at work in the window; 0 if that does not matter. */
    LoadWindow(Window window, long now, int competing) {
        this.window = window;
        origin = now;
        dropped = window.slice() ? window.length() / 10 : 0;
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
        return origin + window.length();
    }

    boolean isMeasured() {
        return window.measured();
    }

    long pointAt(long time) {
        return window.start() + (time - origin);
    }

    long clockAt(long point) {
        return origin + (point - window.start());
    }

    int lastSecond() {
        return window.lastSecond();
    }
}
