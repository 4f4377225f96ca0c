package dev.benchbook.experiment;

import static java.time.Duration.ofSeconds;

import dev.benchbook.model.Schedule;
import dev.benchbook.stats.Estimate;
import java.time.Duration;
import java.util.Comparator;
import java.util.stream.LongStream;

/**
 * Chooses the length of trials for {@link Experiment#within}. It sees the definition and no figure, so the choice cannot depend on the
 * effect.
 *
 * @param trials in a round
 * @param fixedCost a trial's overhead and warm-up
 */
record TimeBudget(Duration total, int trials, Duration fixedCost) {
    /** The measuring time at which the noise that averages out within a trial equals the noise that lasts as long as the trial does. */
    private static final double EQUAL_NOISE_SECONDS = 4;

    private static final int LONGEST_SECONDS = 600;

    /** The whole seconds to measure, no fewer than {@code least}, that give the narrowest interval. */
    Duration bestMeasure(Duration least) {
        return LongStream.rangeClosed(least.toSeconds(), LONGEST_SECONDS)
                .mapToObj(Duration::ofSeconds)
                .min(Comparator.comparingDouble(this::relativeWidth))
                .orElseThrow();
    }

    /** The whole seconds to measure, no fewer than {@code least}, with which so many rounds use the time. */
    Duration measureFor(int rounds, Duration least) {
        return ofSeconds(Math.max(
                least.toSeconds(),
                forRounds().dividedBy((long) rounds * trials).minus(fixedCost).toSeconds()));
    }

    private Duration forRounds() {
        return total.minus(Schedule.RUN_OVERHEAD);
    }

    private double rounds(Duration measure) {
        return (double) forRounds().toMillis()
                / trials
                / fixedCost.plus(measure).toMillis();
    }

    private double relativeWidth(Duration measure) {
        double rounds = rounds(measure);
        double variance = 1 + EQUAL_NOISE_SECONDS / measure.toSeconds();
        return rounds < Schedule.ROUNDS_FOR_A_VERDICT
                ? Double.POSITIVE_INFINITY
                : new Estimate(0, Math.sqrt(variance / rounds), rounds - 2, rounds).radius(0.05);
    }
}
