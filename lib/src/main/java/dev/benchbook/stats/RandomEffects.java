package dev.benchbook.stats;

import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.statistics.descriptive.Variance;
import org.apache.commons.statistics.distribution.ChiSquaredDistribution;

/**
 * Internal. The mean of estimates whose true values may differ, such as one effect in several runs. The variance between them is Paule and
 * Mandel's (1982). The interval is then Knapp and Hartung's (2003), in the form that is never narrower than the estimates' own errors allow.
 *
 * @param agreement the p-value of Cochran's test that the true values are the same
 */
public record RandomEffects(Estimate mean, double agreement) {
    private static final int HALVINGS = 60;

    /** Of two or more values, each with its standard error. */
    public static RandomEffects of(double[] values, double[] errors) {
        int freedom = values.length - 1;
        double low = 0;
        double high = Variance.of(values).getAsDouble();
        for (int i = 0; i < HALVINGS; i++) {
            double middle = (low + high) / 2;
            if (scatter(values, weights(errors, middle)) > freedom) {
                low = middle;
            } else {
                high = middle;
            }
        }
        double[] weights = weights(errors, low);
        return new RandomEffects(
                new Estimate(
                        mean(values, weights),
                        Math.sqrt(1 / DoubleStream.of(weights).sum()),
                        freedom,
                        values.length),
                ChiSquaredDistribution.of(freedom).survivalProbability(scatter(values, weights(errors, 0))));
    }

    private static double[] weights(double[] errors, double between) {
        return DoubleStream.of(errors)
                .map(error -> 1 / (error * error + between))
                .toArray();
    }

    private static double mean(double[] values, double[] weights) {
        return IntStream.range(0, values.length)
                        .mapToDouble(i -> weights[i] * values[i])
                        .sum()
                / DoubleStream.of(weights).sum();
    }

    private static double scatter(double[] values, double[] weights) {
        double mean = mean(values, weights);
        return IntStream.range(0, values.length)
                .mapToDouble(i -> weights[i] * Math.pow(values[i] - mean, 2))
                .sum();
    }

    /** For one more value like these. */
    public Estimate prediction() {
        return new Estimate(mean.mean(), mean.error() * Math.sqrt(mean.count() + 1), mean.freedom(), mean.count());
    }
}
