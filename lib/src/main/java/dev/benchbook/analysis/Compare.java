package dev.benchbook.analysis;

import dev.benchbook.failure.Require;
import dev.benchbook.inference.Judgement;
import dev.benchbook.stats.Estimate;
import dev.benchbook.stats.Logarithms;
import java.util.List;
import java.util.stream.IntStream;

/** Compares any two series of figures by Benchbook's method. Higher is better unless you say {@link Comparison#lowerIsBetter}. */
public final class Compare {

    private Compare() {}

    /** Figures that were taken in pairs, such as round by round: a t interval on the logarithms of their ratios. */
    public static Comparison paired(double[] baseline, double[] variant) {
        Require.that(
                baseline.length == variant.length,
                "Paired figures must be as many on each side, and there are " + baseline.length + " and "
                        + variant.length + ". For unrelated runs use Compare.independent.");
        return of(
                Estimate.of(IntStream.range(0, baseline.length)
                        .mapToDouble(i -> Logarithms.of(variant[i]) - Logarithms.of(baseline[i]))
                        .toArray()),
                Math.min(baseline.length, variant.length));
    }

    /** Figures from unrelated runs: Welch's interval on their logarithms. */
    public static Comparison independent(double[] baseline, double[] variant) {
        return of(Logarithms.welch(baseline, variant), Math.min(baseline.length, variant.length));
    }

    private static Comparison of(Estimate estimate, int count) {
        return new Comparison(Judgement.of(estimate, count), List.of());
    }
}
