package dev.benchbook.engine.slice;

import static java.time.Duration.ofNanos;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * A load's latest samples of waiting off the CPU. Sleeps, timers and disk I/O go on while a load is frozen, so each freeze
 * shortens the waits that it interrupts. The scheduler never freezes during a long wait; the short ones must be negligible.
 */
final class WaitStatistics {
    private static final int MOST_SAMPLES = 100;

    /** A wait that is long whatever the slice. Samples are not spread evenly over time, so such waits must be counted by their time. */
    private static final long LONG_NANOS = 20_000_000;

    /** The share of a slice that a freeze may save a client. The error of a ratio is about this share of the effect. */
    private static final double TOLERANCE = 0.02;

    /** The share of the time for which long waits may extend slices. */
    private static final double MOST_EXTENSION = 1.0 / 3;

    /** In nanoseconds of the variant's own time. */
    private record Sample(long waited, long began, long ended) {}

    private final Deque<Sample> samples = new ArrayDeque<>();

    void add(Duration wait, long began, long ended) {
        samples.addLast(new Sample(wait.toNanos(), began, ended));
        if (samples.size() > MOST_SAMPLES) {
            samples.removeFirst();
        }
    }

    static boolean isLong(long waitNanos, Duration slice) {
        return waitNanos > Math.min(slice.toNanos() / 10, LONG_NANOS);
    }

    /** The time that the samples cover. */
    Duration span() {
        return ofNanos(
                samples.isEmpty()
                        ? 0
                        : samples.getLast().ended() - samples.getFirst().began());
    }

    /** Whether there are enough to overturn a choice. */
    boolean suffice() {
        return samples.size() == MOST_SAMPLES || span().toSeconds() >= 1;
    }

    /** Whether the load may be frozen after each slice of this length. */
    boolean allow(Duration slice) {
        long extension = 0;
        long shortWaits = 0;
        int count = 0;
        for (Sample sample : samples) {
            if (isLong(sample.waited(), slice)) {
                extension += sample.ended() - sample.began();
            } else {
                shortWaits += sample.waited();
                count++;
            }
        }
        return extension <= MOST_EXTENSION * span().toNanos() && shortWaits <= TOLERANCE * count * slice.toNanos();
    }
}
