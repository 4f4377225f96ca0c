package dev.benchbook.load.jdbc;

import dev.benchbook.engine.slice.Window;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The state of a window that the clients share. A "time" is in nanoseconds on the variant's clock; a "point" is a
 * position on its timeline.
 *
 * <p>A transaction counts, with all of its time, if it begins in the window. Clients that compete are faster
 * while some are still to start or have stopped, so the window opens only when each has finished a transaction, and
 * all go on until the last that counts has ended.
 */
final class LoadWindow {
    private final Window window;

    /** The nanoseconds at the start of the window that are not counted. */
    private final long leadIn;

    private final boolean waitsForAll;
    private final AtomicInteger starting;
    private final AtomicInteger counting;

    /** The clock time of the window's start. Constant once {@code originFixed} is set. */
    private volatile long origin;

    private volatile boolean originFixed;

    /**
     * {@code competing} is the number of clients that must all be active throughout the window; 0 if that does not
     * matter.
     */
    LoadWindow(Window window, long now, int competing) {
        this.window = window;
        origin = now;
        leadIn = window.slice() ? window.length() / 10 : 0;
        waitsForAll = competing > 1;
        originFixed = !waitsForAll;
        starting = new AtomicInteger(competing);
        counting = new AtomicInteger(competing);
    }

    /** Whether each client must finish a transaction and call {@link #started} before the window opens. */
    boolean waitsForAll() {
        return waitsForAll;
    }

    void started(long now) {
        if (waitsForAll && starting.decrementAndGet() == 0) {
            origin = now - opens() > 0 ? now - leadIn : opens() - leadIn;
            originFixed = true;
        }
    }

    /** Whether the window has opened by {@code now}. It may also have closed. */
    boolean hasOpened(long now) {
        return originFixed && now - opens() >= 0;
    }

    /** Called when a client's last counted transaction has ended. */
    void counted() {
        counting.decrementAndGet();
    }

    /** Whether a client that has finished counting must keep running, so that the others still see the full load. */
    boolean needsLoad() {
        return waitsForAll && counting.get() > 0;
    }

    long opens() {
        return origin + leadIn;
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
