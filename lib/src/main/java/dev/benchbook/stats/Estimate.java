package dev.benchbook.stats;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.statistics.descriptive.Mean;
import org.apache.commons.statistics.descriptive.Variance;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.apache.commons.statistics.distribution.TDistribution;

/**
 * Internal. A mean or a difference of means, with the statistics needed for a confidence interval.
 *
 * @param error the standard error; NaN with fewer than two observations
 * @param freedom the degrees of freedom
 * @param count the number of observations in each sample; their harmonic mean if the sizes differ, and their effective number after an adjustment
 */
public record Estimate(double mean, double error, double freedom, double count) {
    /** A standard error of logarithms below this is floating-point rounding, not variance. */
    private static final double MIN_STANDARD_ERROR = 1e-12;

    /** Each takes a root search, and whole degrees of freedom recur. */
    private static final Map<Tail, Double> QUANTILES = new ConcurrentHashMap<>();

    private record Tail(double freedom, double probability) {
        double quantile() {
            return TDistribution.of(freedom).inverseSurvivalProbability(probability);
        }
    }

    /** The mean of one sample, such as per-round log ratios. */
    public static Estimate of(double[] sample) {
        return new Estimate(
                Mean.of(sample).getAsDouble(), Math.sqrt(squaredError(sample)), sample.length - 1, sample.length);
    }

    /** The second sample's mean minus the first's, by Welch's method. */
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

    /** Whether an interval can be computed: the mean is finite and the standard error is not zero or NaN. */
    public boolean hasInterval() {
        return Double.isFinite(mean) && error > MIN_STANDARD_ERROR;
    }

    /** The standard deviation of one round's difference. */
    public double deviation() {
        return error * Math.sqrt(count);
    }

    /** The half-width of the t interval, valid for a sample size that was fixed in advance. */
    public double radius(double alpha) {
        if (!hasInterval()) {
            return Double.POSITIVE_INFINITY;
        }
        Tail tail = new Tail(freedom, alpha / 2);
        return error
                * (freedom == Math.rint(freedom) ? QUANTILES.computeIfAbsent(tail, Tail::quantile) : tail.quantile());
    }

    /**
     * The half-width of an anytime-valid interval, which allows optional stopping. This is Lai's confidence sequence:
     * it inverts the likelihood ratio of the t statistic, mixed over a standard normal effect size. It holds for a
     * regression coefficient too (Lindon and others, 2022).
     */
    public double radiusAtAnyTime(double alpha) {
        double n = count;
        double k = (1 - Math.pow(alpha * alpha / (n + 1), 1 / (freedom + 1))) * (n + 1) / n;
        return hasInterval() && k < 1 ? error * Math.sqrt(freedom * k / (1 - k)) : Double.POSITIVE_INFINITY;
    }

    /** The two-sided p-value against a true mean of zero. */
    public double pValue() {
        return hasInterval() ? 2 * TDistribution.of(freedom).survivalProbability(Math.abs(mean / error)) : Double.NaN;
    }

    /**
     * The number of rounds needed to detect this true difference with 80% power, at the observed standard deviation.
     */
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
