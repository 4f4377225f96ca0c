package dev.benchbook.analysis;

import dev.benchbook.model.Require;
import dev.benchbook.model.Warning;
import dev.benchbook.stats.Estimate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Compares any two series of figures by Benchbook's method. Higher is better unless you say {@link Comparison#lowerIsBetter}. */
public final class Compare {
    static final int FEW = 5;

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
                baseline,
                variant);
    }

    /** Figures from unrelated runs: Welch's interval on their logarithms. */
    public static Comparison independent(double[] baseline, double[] variant) {
        return of(
                Estimate.difference(
                        Arrays.stream(baseline).map(Compare::log).toArray(),
                        Arrays.stream(variant).map(Compare::log).toArray()),
                baseline,
                variant);
    }

    /**
     * NaN for a figure that is not positive and finite. That invalidates the estimate on purpose: dropping the figure
     * would bias the ratio.
     */
    static double log(double figure) {
        return figure > 0 && Double.isFinite(figure) ? Math.log(figure) : Double.NaN;
    }

    static Comparison of(Estimate estimate, double[] baseline, double[] variant) {
        int count = Math.min(baseline.length, variant.length);
        List<Warning> warnings = new ArrayList<>();
        BiConsumer<String, String> warn = (kind, message) -> warnings.add(new Warning(kind, null, message));
        if (DoubleStream.concat(Arrays.stream(baseline), Arrays.stream(variant))
                .map(Compare::log)
                .anyMatch(Double::isNaN)) {
            warn.accept(
                    "figures-without-a-ratio",
                    "Some figures are zero, negative or not numbers, and have no ratio. Find out why before you leave them out.");
        } else if (count < 2) {
            warn.accept(
                    Diagnostics.TOO_FEW,
                    "Too few rounds: with " + count + " on a side the noise is unknown. Run " + FEW + " or more.");
        } else if (estimate.freedom() == 0) {
            warn.accept(
                    "confounded-order",
                    "The rounds that count all had one start order, so its effect cannot be told from the variant's. Find out why the others failed.");
        } else if (!estimate.hasInterval()) {
            warn.accept(
                    "no-variance",
                    "The figures show no variance, so there is nothing to judge a difference by. Check that they come from separate runs and are not rounded.");
        } else if (count < FEW) {
            warn.accept(
                    Diagnostics.TOO_FEW,
                    "Too few rounds: " + count + " say little about the noise. Run " + FEW + " or more.");
        }
        return new Comparison(estimate, Comparison.Terms.PLAIN, warnings);
    }
}
