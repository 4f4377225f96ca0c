package dev.benchbook.slice;

import dev.benchbook.model.Units;
import java.time.Duration;

/**
 * What one variant's load has been seen to do so far.
 *
 * @param shortestSlice the shortest that it can end by itself
 * @param seconds its own time
 */
record Observation(SliceableLoad load, Duration shortestSlice, WaitStatistics waits, Writes writes, double seconds) {
    /** Less keeps no disk busy. */
    private static final double HEAVY_BYTES_PER_SECOND = Units.MB;

    boolean writesHeavily() {
        return writes.bytes() > HEAVY_BYTES_PER_SECOND * Math.max(1, seconds);
    }

    /** Whether it clearly needs more of the disk than the other, for each transaction or for each second. */
    boolean writesMoreThan(Observation other) {
        return writes.exceeds(other.writes) || writes.bytes() * other.seconds > 1.5 * other.writes.bytes() * seconds;
    }
}
