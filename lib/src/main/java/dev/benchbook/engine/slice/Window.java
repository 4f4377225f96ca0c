package dev.benchbook.engine.slice;

import java.time.Duration;

/**
 * Internal. A span of a variant's timeline for which its load is started, and at whose end the load stops by itself.
 *
 * @param start in nanoseconds; measuring begins at 0, so warm-up is negative
 * @param length in nanoseconds of the variant's own time
 * @param slice whether it is one short slice, which begins with caches that another variant has used
 */
public record Window(long start, long length, boolean slice) {
    public static final long SECOND = 1_000_000_000;

    /** The length of a phase that ends when its work is done. */
    public static final Duration UNLIMITED = Duration.ofDays(3650);

    /** The longest slice that a load should ask for. */
    public static final Duration LONGEST_SLICE = Duration.ofMillis(500);

    public boolean measured() {
        return start >= 0;
    }

    public int lastSecond() {
        return second(start + length - 1);
    }

    /** The second of the timeline that holds this point of it. */
    public static int second(long nanos) {
        return (int) Math.floorDiv(nanos, SECOND);
    }
}
