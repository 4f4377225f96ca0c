package dev.benchbook.stats;

import org.apache.commons.statistics.descriptive.Mean;
import org.apache.commons.statistics.descriptive.Variance;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.apache.commons.statistics.distribution.TDistribution;

/**
 * Internal. A mean or a difference of means, with what it takes to put an interval around it.
 *
 * @param error the standard error; NaN if the data cannot tell it
 * @param count the observations on each side
 */
public record Estimate(double mean, double error, double freedom, double count) {
    /** A spread of logarithms below this is rounding, not measurement. */
    private static final double NO_SPREAD = 1e-12;

    /** The mean of one sample, such as per-round log ratios. */
    public static Estimate of(double[] sample) {
        return new Estimate(
                Mean.of(sample).getAsDouble(), Math.sqrt(squaredError(sample)), sample.length - 1, sample.length);
    }

    /** The second sample's mean less the first's, by Welch's method. */
    public static Estimate difference(double[] first, double[] second) {
        double a = squaredError(first);
        double b = squaredError(second);
        return new Estimate(
                Mean.of(second).getAsDouble() - Mean.of(first).getAsDouble(),
                Math.sqrt(a + b),
                (a + b) * (a + b) / (a * a / (first.length - 1) + b * b / (second.length - 1)),
                2 / (1.0 / first.length + 1.0 / second.length));
    }

    private static double squaredError(double[] sample) {
        return sample.length < 2 ? Double.NaN : Variance.of(sample).getAsDouble() / sample.length;
    }

    /** Whether there is a spread to judge the mean by. */
    public boolean hasInterval() {
        return Double.isFinite(mean) && error > NO_SPREAD;
    }

    /** The standard deviation of one round's difference. */
    public double deviation() {
        return error * Math.sqrt(count);
    }

    /** Half the width of the t interval, for a number of observations that was fixed beforehand. */
    public double radius(double alpha) {
        return hasInterval()
                ? error * TDistribution.of(freedom).inverseSurvivalProbability(alpha / 2)
                : Double.POSITIVE_INFINITY;
    }

    /**
     * Half the width of an interval that holds at every look at once, so that stopping on it is sound. It inverts the
     * likelihood ratio of the t statistic, mixed over a standard normal effect size: Lai's confidence sequence.
     */
    public double radiusAtAnyTime(double alpha) {
        double n = count;
        double k = (1 - Math.pow(alpha * alpha / (n + 1), 1 / n)) * (n + 1) / n;
        return hasInterval() && k < 1 ? error * Math.sqrt((n - 1) * k / (1 - k)) : Double.POSITIVE_INFINITY;
    }

    /** The two-sided p-value against a true mean of zero. */
    public double pValue() {
        return hasInterval() ? 2 * TDistribution.of(freedom).survivalProbability(Math.abs(mean / error)) : Double.NaN;
    }

    /** The rounds with which a true difference of this size is found four times in five, at this noise. */
    public int roundsNeeded(double difference, double alpha) {
        double noise = Math.pow(deviation() / difference, 2);
        NormalDistribution normal = NormalDistribution.of(0, 1);
        double rounds = Math.max(
                2,
                Math.floor(noise
                        * Math.pow(
                                normal.inverseSurvivalProbability(alpha / 2) + normal.inverseSurvivalProbability(0.2),
                                2)));
        for (; rounds < Integer.MAX_VALUE; rounds++) {
            TDistribution t = TDistribution.of((rounds - 1) * freedom / (count - 1));
            if (rounds
                    >= noise
                            * Math.pow(
                                    t.inverseSurvivalProbability(alpha / 2) + t.inverseSurvivalProbability(0.2), 2)) {
                break;
            }
        }
        return (int) rounds;
    }
}
