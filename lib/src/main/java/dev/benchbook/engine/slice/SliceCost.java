package dev.benchbook.engine.slice;

import static java.time.Duration.ofMillis;

import dev.benchbook.stats.Estimate;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What slices of one length did to a load in the pilot.
 *
 * <p>A load pays for each slice once, by refilling caches and finding its CPUs again. So slices that are n times as long cost an n-th
 * as much, provided that the load had recovered by the end of the shorter ones. That is what lets a noisy test of short slices
 * give a sharp bound for longer ones.
 *
 * @param slowdowns for each repetition, the logarithm of the load's time in these slices over its time in long turns; NaN if one had no figure
 * @param estimate of the finite ones
 */
record SliceCost(Duration length, List<Double> slowdowns, Estimate estimate) {
    /** About the time to refill a last-level cache by dependent loads. No recovery is taken to last longer. */
    static final Duration LONGEST_RECOVERY = ofMillis(50);

    static final int FEWEST_REPETITIONS = 3;

    /** Each bound holds nineteen times in twenty. */
    private static final double ALPHA = 0.1;

    /** A gain is looked for after every repetition, and in every variant. */
    private static final double ALPHA_OF_GAIN = 0.002;

    /** No cache makes a load this much faster for being interrupted. */
    private static final double NOTABLE_GAIN = 0.1;

    SliceCost(Duration length, List<Double> slowdowns) {
        this(
                length,
                List.copyOf(slowdowns),
                Estimate.of(slowdowns.stream()
                        .mapToDouble(Double::doubleValue)
                        .filter(Double::isFinite)
                        .toArray()));
    }

    /** This load's cost less another's, which is what a ratio of the two is off by. */
    SliceCost minus(SliceCost other) {
        return new SliceCost(
                length,
                IntStream.range(0, slowdowns.size())
                        .mapToObj(i -> slowdowns.get(i) - other.slowdowns.get(i))
                        .toList());
    }

    /** What the {@code shorter} slices cost against this one's reference, if they were compared with slices of this length. */
    SliceCost plus(SliceCost shorter) {
        return new SliceCost(
                shorter.length,
                IntStream.range(0, Math.min(slowdowns.size(), shorter.slowdowns.size()))
                        .mapToObj(i -> slowdowns.get(i) + shorter.slowdowns.get(i))
                        .toList());
    }

    boolean isKnown() {
        return estimate().count() >= FEWEST_REPETITIONS;
    }

    /** How many more it takes until it can be known. */
    int missingRepetitions() {
        return Math.max(0, FEWEST_REPETITIONS - slowdowns.size());
    }

    double mean() {
        return estimate().mean();
    }

    /** The deviation of a repetition. One turn's may be larger, but noise that lasts through all of them does not tell by how much. */
    double noise() {
        return estimate().deviation();
    }

    private double uncertainty(double alpha) {
        return !isKnown()
                ? Double.POSITIVE_INFINITY
                : estimate().hasInterval() ? estimate().radius(alpha) : 0;
    }

    /** The size that it surely has. */
    double least() {
        return isKnown() ? Math.max(0, Math.abs(mean()) - uncertainty(ALPHA)) : 0;
    }

    /** A bound on its size in slices of another length, if the load recovers within slices of this one. */
    double mostAt(Duration slice) {
        return isKnown() ? (Math.abs(mean()) + uncertainty(ALPHA)) * share(length, slice) : Double.POSITIVE_INFINITY;
    }

    /** The same, but a cost that is surely there may be one from which the load takes as long to recover as any does. */
    double worstAt(Duration slice) {
        return mostAt(slice) + least() * Math.max(0, share(LONGEST_RECOVERY, slice) - share(length, slice));
    }

    private static double share(Duration part, Duration slice) {
        return Math.min(1, (double) part.toNanos() / slice.toNanos());
    }

    /** Whether the load gets on while it is frozen, as one does that goes by the wall clock. Longer slices would not cure that. */
    boolean isGain() {
        return isProvedGain()
                || (estimate().count() > 0 && slowdowns.stream().noneMatch(slowdown -> slowdown > -NOTABLE_GAIN));
    }

    boolean isProvedGain() {
        return mean() + uncertainty(ALPHA_OF_GAIN) < -NOTABLE_GAIN;
    }

    /** Whether it is a gain that more repetitions may show to be noise. */
    boolean mayBeChanceGain() {
        return isGain() && !isProvedGain() && slowdowns.size() < 3 * FEWEST_REPETITIONS;
    }
}
