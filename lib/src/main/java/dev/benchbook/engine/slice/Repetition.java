package dev.benchbook.engine.slice;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import java.time.Duration;
import org.apache.commons.lang3.ObjectUtils;

/**
 * One repetition in the pilot: each load runs for a segment in short slices, and for some long turns to compare that with.
 *
 * <p>Neighbouring stretches of time differ about as much whatever their length, so it is the number of long turns that makes the
 * comparison sharp.
 *
 * @param turns 1 for a single unbroken one
 */
record Repetition(Duration slice, Duration segment, Duration turn, int turns) {
    static final Duration SEGMENT = ofMillis(250);
    static final Duration LONGEST_SEGMENT = ofSeconds(1);

    /** Twice {@link SliceCost#LONGEST_RECOVERY}, so that even the slowest recovery shows. */
    private static final Duration TURN = ofMillis(100);

    /** A load that has to be frozen is started anew for each measurement, which can take as long as this one does. */
    private static final Duration FROZEN_TURNS = ofMillis(800);

    private static final Duration OWN_TURNS = ofMillis(300);

    /** The turns get at most this part of a variant's time, so that there is room for several repetitions. */
    private static final int SHARE = 12;

    /** {@code timeForEach} is each variant's share of the pilot, or zero if a turn would break up the loads' operations as slices do. */
    static Repetition of(Duration slice, boolean frozen, Duration timeForEach) {
        Duration segment = frozen ? SEGMENT : TURN;
        Duration turn = holdingTen(slice, TURN);
        int turns = (int) ObjectUtils.min(frozen ? FROZEN_TURNS : OWN_TURNS, timeForEach.dividedBy(SHARE))
                .dividedBy(turn);
        return turns > 1
                ? new Repetition(slice, segment, turn, turns)
                : new Repetition(slice, holdingTen(slice, segment), holdingTen(slice, segment), 1);
    }

    private static Duration holdingTen(Duration slice, Duration least) {
        return ObjectUtils.median(least, slice.multipliedBy(10), LONGEST_SEGMENT);
    }

    /** Whether a run of so many nanoseconds is too long for whole runs to alternate about as often as turns do. */
    static boolean spansTurns(long run) {
        return run > 2 * TURN.toNanos();
    }

    /** Whether a turn holds so many operations that breaking one up does not matter. */
    static boolean suitsTurns(double operationsPerSecond) {
        return operationsPerSecond * TURN.toMillis() / 1000 >= 20;
    }
}
