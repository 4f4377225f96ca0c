package dev.benchbook.engine.slice;

import dev.benchbook.text.Units;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What one variant's load has been seen to do.
 *
 * @param shortestSlice the shortest that it can end by itself; {@link Window#UNLIMITED} if it cannot
 * @param runs present if it can alternate with other variants
 * @param againstFreezing why it must not be frozen in the middle of its work
 * @param writing what it leaves for the disk and for its system's timers
 * @param measured how long a trial measures it
 * @param costs what slices do to it, for each length that was tried, the shortest first
 * @param turnsCost what long turns do to its runs, if slices were compared with such turns
 * @param settlesAfter the warm-up that it needs, and at least the schedule's
 */
record LoadProfile(
        String name,
        Duration shortestSlice,
        Optional<Runs> runs,
        Optional<String> againstFreezing,
        WaitStatistics waits,
        Writing writing,
        Duration measured,
        List<SliceCost> costs,
        Optional<SliceCost> turnsCost,
        Duration settlesAfter) {
    /** A lasting cost of this size spoils a figure, and may spoil a ratio. */
    private static final double NOTABLE_COST = 0.03;

    /**
     * Whether slices cost it something that is no recovery, since it does not halve in slices ten times as long. The variants may be
     * competing, such as for free pages. Fresh runs can alternate at no risk, so for them it is enough that the pilot has not seen it halve.
     * Where {@link #turnsCost} was measured, that tells instead.
     */
    boolean hasLastingCost() {
        if (turnsCost.isPresent()) {
            return false;
        }
        if (costs.isEmpty()
                || Math.abs(costs.getLast().mean()) <= Math.abs(costs.getFirst().mean()) / 2) {
            return false;
        }
        return isFresh()
                ? costs.getFirst().least() > NOTABLE_COST
                : costs.size() > 1 && costs.getLast().least() > NOTABLE_COST;
    }

    private boolean isFresh() {
        return runs.filter(Runs::fresh).isPresent();
    }

    /**
     * @param logged in so many {@code seconds} of its own time
     * @param diskRate bytes a second, whether or not they are logged
     * @param timer how often, by the wall clock, its system flushes or cleans up what has been written
     */
    record Writing(Writes logged, double seconds, double diskRate, Duration timer) {
        /** Less keeps no disk busy. */
        private static final double HEAVY_BYTES_PER_SECOND = Units.MB;

        /** Whether it keeps the disk busy, and clearly more than the other does, for each transaction or for each second. */
        boolean outweighs(Writing other) {
            boolean logsMore = logged.exceeds(other.logged)
                    || logged.bytes() * other.seconds > 1.5 * other.logged.bytes() * seconds;
            return (logsMore && logged.bytes() > HEAVY_BYTES_PER_SECOND * Math.max(1, seconds))
                    || (logged.any() && diskRate > HEAVY_BYTES_PER_SECOND && diskRate > 2 * other.diskRate);
        }
    }
}
