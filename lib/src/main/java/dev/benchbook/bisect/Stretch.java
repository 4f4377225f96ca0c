package dev.benchbook.bisect;

import dev.benchbook.analysis.Verdict;
import dev.benchbook.inference.Judgement;
import dev.benchbook.text.Units;

/**
 * The change from one commit to a later one, which are given by their positions in the history.
 *
 * @param change the logarithm of the later figure over the earlier
 * @param low the lower end of an interval that holds together with all the search's others; {@code high} is the upper
 * @param halfWidth that of its plain 95% interval, for the chart
 */
record Stretch(int from, int to, double change, double low, double high, double halfWidth, Judgement comparison) {
    /** The comparison is of {@code to} against {@code from} or, if {@code reversed}, the other way. */
    static Stretch of(int from, int to, Judgement comparison, boolean reversed, double alpha) {
        double low = Math.log(comparison.low(1 - alpha));
        double high = Math.log(comparison.high(1 - alpha));
        double change = Math.log(comparison.ratio());
        double halfWidth = Math.log(comparison.high()) - change;
        return reversed
                ? new Stretch(from, to, -change, -high, -low, halfWidth, comparison)
                : new Stretch(from, to, change, low, high, halfWidth, comparison);
    }

    boolean isValid() {
        return comparison.verdict() != Verdict.INVALID;
    }

    /** Whether its comparison can rule anything out. */
    boolean canBeCleared() {
        return comparison.rulesOut(0);
    }

    boolean isWithin(double tolerance) {
        return bound() <= tolerance && canBeCleared();
    }

    /** Whether the figure surely changes, and seems to by more than the margin. */
    boolean changes(double margin) {
        return isValid() && (low > 0 || high < 0) && Math.abs(change) > margin;
    }

    /** The largest change, up or down, that is not ruled out. */
    double bound() {
        return Math.max(-low, high);
    }

    /** Such as "+20.1% (+17.0 to +23.3%)". */
    String describe() {
        return percent(change) + "% ("
                + (Double.isFinite(bound()) ? percent(low) + " to " + percent(high) + "%" : "no interval") + ")";
    }

    private static String percent(double logarithm) {
        return Units.format("%+.1f", 100 * Math.expm1(logarithm)).replace('-', '−');
    }
}
