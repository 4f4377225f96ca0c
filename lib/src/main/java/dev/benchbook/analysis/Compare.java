package dev.benchbook.analysis;

import dev.benchbook.failure.Require;
import dev.benchbook.stats.Estimate;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/** Compares any two series of figures by Benchbook's method. Higher is better unless you say {@link Comparison#lowerIsBetter}. */
public final class Compare {
    /** With fewer rounds an interval is wide. */
    static final int FEW = 5;

    /** With fewer, the spread has one degree of freedom, and the interval rests wholly on the assumption of normal noise. */
    static final int FEWEST = 3;

    private Compare() {}

    /** Figures that were taken in pairs, such as round by round: a t interval on the logarithms of their ratios. */
    public static Comparison paired(double[] baseline, double[] variant) {
        Require.that(
                baseline.length == variant.length,
                "Paired figures must be as many on each side, and there are " + baseline.length + " and "
                        + variant.length + ". For unrelated runs use Compare.independent.");
        return of(
                Estimate.of(IntStream.range(0, baseline.length)
                        .mapToDouble(i -> log(variant[i]) - log(baseline[i]))
                        .toArray()),
                Math.min(baseline.length, variant.length));
    }

    /** Figures from unrelated runs: Welch's interval on their logarithms. */
    public static Comparison independent(double[] baseline, double[] variant) {
        return of(welch(baseline, variant), Math.min(baseline.length, variant.length));
    }

    /**
     * NaN for a figure that is not positive and finite. That invalidates the estimate on purpose: dropping the figure
     * would bias the ratio.
     */
    static double log(double figure) {
        return figure > 0 && Double.isFinite(figure) ? Math.log(figure) : Double.NaN;
    }

    static Estimate welch(double[] baseline, double[] variant) {
        return Estimate.difference(
                Arrays.stream(baseline).map(Compare::log).toArray(),
                Arrays.stream(variant).map(Compare::log).toArray());
    }

    private static Comparison of(Estimate estimate, int count) {
        return new Comparison(
                estimate,
                Comparison.Terms.PLAIN,
                () -> ofEstimate(estimate, count, false).stream().toList());
    }

    /** What stands in the way of an interval from so many figures on a side. */
    static Optional<Diagnostic> ofEstimate(Estimate estimate, int count, boolean sequential) {
        if (count > 0 && Double.isNaN(estimate.mean())) {
            return Optional.of(Diagnostic.of(Concern.NO_RATIO).as(Diagnostic.Severity.UNKNOWN_NOISE));
        }
        return count < FEWEST || estimate.hasInterval()
                ? ofRounds(count, sequential)
                : Optional.of(Diagnostic.of(estimate.freedom() == 0 ? Concern.ONE_ORDER : Concern.NO_VARIANCE)
                        .as(Diagnostic.Severity.UNKNOWN_NOISE));
    }

    /** An interval that holds at every look needs one round more than {@link #FEW} to exist at all. */
    static Optional<Diagnostic> ofRounds(int count, boolean sequential) {
        int enough = sequential ? FEW + 1 : FEW;
        if (count < (sequential ? enough : FEWEST)) {
            return Optional.of(
                    Diagnostic.of(Concern.TOO_FEW_ROUNDS, count, enough).as(Diagnostic.Severity.UNKNOWN_NOISE));
        }
        return Optional.of(Diagnostic.of(Concern.FEW_ROUNDS, count, enough)).filter(_ -> count < enough);
    }
}
