package dev.benchbook.engine.slice;

import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** Internal. A variant's own time, which passes only while its load may run. One thread starts and stops it; any may read it. */
public final class VariantClock {
    private final Clock wall;
    private final NavigableMap<Long, State> history = new ConcurrentSkipListMap<>();
    private volatile State state;

    /** Holds from the wall time {@code since}, at which the variant's time was {@code own}. */
    private record State(long since, long own, boolean running) {
        long at(long wallNanos) {
            return running ? own + Math.max(0, wallNanos - since) : own;
        }
    }

    public VariantClock(Clock wall) {
        this.wall = wall;
        state = new State(wall.nanoTime(), 0, false);
    }

    public void start() {
        change(true);
    }

    public void stop() {
        change(false);
    }

    /** Adds time for which the variant worked on after the clock was stopped. */
    public void add(long nanos) {
        if (nanos > 0) {
            long now = wall.nanoTime();
            state = new State(now, state.at(now) + nanos, state.running());
            history.put(now, state);
        }
    }

    private void change(boolean running) {
        long now = wall.nanoTime();
        state = new State(now, state.at(now), running);
        history.put(now, state);
    }

    /** Nanoseconds of the variant's own time so far. */
    public long nanoTime() {
        long now = wall.nanoTime();
        return state.at(now);
    }

    /** What {@link #nanoTime} read at an earlier wall time. */
    public long at(long wallNanos) {
        Map.Entry<Long, State> then = history.floorEntry(wallNanos);
        return then == null ? 0 : then.getValue().at(wallNanos);
    }
}
