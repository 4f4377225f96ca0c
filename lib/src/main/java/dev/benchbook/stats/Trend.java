package dev.benchbook.stats;

import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.FDistribution;

/**
 * Internal. A linear or periodic pattern fitted to a series that should be pure noise, with its F-test p-value.
 *
 * @param size the fitted change from first to last, or the range of a cycle's means
 * @param share the fraction of the variance explained (R squared)
 */
public record Trend(double size, double share, double pValue) {
    private static final Trend NONE = new Trend(0, 0, 1);

    /** Fits a least-squares line. */
    public static Trend line(double[] series) {
        int n = series.length;
        double mean = Arrays.stream(series).average().orElse(0);
        double middle = (n - 1) / 2.0;
        double slope = IntStream.range(0, n)
                        .mapToDouble(i -> (i - middle) * (series[i] - mean))
                        .sum()
                / (n * ((double) n * n - 1) / 12);
        return of(series, slope * (n - 1), i -> mean + slope * (i - middle), 1);
    }

    /** Fits a mean to each position in a cycle of this length. */
    public static Trend cycle(double[] series, int period) {
        if (series.length < 2 * period) {
            return NONE;
        }
        double[] means = IntStream.range(0, period)
                .mapToDouble(position -> IntStream.range(0, series.length)
                        .filter(i -> i % period == position)
                        .mapToDouble(i -> series[i])
                        .average()
                        .orElseThrow())
                .toArray();
        DoubleSummaryStatistics range = Arrays.stream(means).summaryStatistics();
        return of(series, range.getMax() - range.getMin(), i -> means[i % period], period - 1);
    }

    private static Trend of(double[] series, double size, IntToDoubleFunction fitted, int parameters) {
        double mean = Arrays.stream(series).average().orElse(0);
        double total = Arrays.stream(series)
                .map(value -> (value - mean) * (value - mean))
                .sum();
        double residual = IntStream.range(0, series.length)
                .mapToDouble(i -> Math.pow(series[i] - fitted.applyAsDouble(i), 2))
                .sum();
        int freedom = series.length - 1 - parameters;
        if (freedom < 1 || !(total > 1e-20)) {
            return NONE;
        }
        double f = Math.max(0, total - residual) / parameters / (residual / freedom);
        return new Trend(
                size,
                1 - residual / total,
                FDistribution.of(parameters, freedom).survivalProbability(f));
    }
}
