package dev.benchbook.stats;

import java.util.Arrays;

/** Internal. Figures as logarithms, on which a ratio is a difference. */
public final class Logarithms {
    private Logarithms() {}

    /**
     * NaN for a figure that is not positive and finite. That invalidates the estimate on purpose: dropping the figure
     * would bias the ratio.
     */
    public static double of(double figure) {
        return figure > 0 && Double.isFinite(figure) ? Math.log(figure) : Double.NaN;
    }

    /** Welch's estimate of the variant's less the baseline's. */
    public static Estimate welch(double[] baseline, double[] variant) {
        return Estimate.difference(
                Arrays.stream(baseline).map(Logarithms::of).toArray(),
                Arrays.stream(variant).map(Logarithms::of).toArray());
    }
}
