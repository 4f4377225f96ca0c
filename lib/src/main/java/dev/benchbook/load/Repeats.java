package dev.benchbook.load;

import java.time.Duration;

/** Internal. How often a variant repeats a piece of work to fill a trial. */
public final class Repeats {
    private static final long MOST = 1_000_000;

    private long measured;

    public static long in(Duration time, double nanosEach) {
        return Math.clamp(Math.round(time.toNanos() / nanosEach), 0, MOST);
    }

    /** The number that are measured. The first trial's stays, so that the scheduler can size slices from the last round. */
    public long measured(Duration measure, double nanosEach) {
        if (measured == 0) {
            measured = Math.max(1, in(measure, nanosEach));
        }
        return measured;
    }
}
