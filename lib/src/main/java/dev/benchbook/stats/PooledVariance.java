package dev.benchbook.stats;

import java.util.Arrays;
import java.util.List;
import org.apache.commons.numbers.gamma.Trigamma;
import org.apache.commons.statistics.descriptive.GeometricMean;
import org.apache.commons.statistics.descriptive.Mean;
import org.apache.commons.statistics.descriptive.Variance;

/**
 * Internal. Lets a family's estimates lend each other degrees of freedom, as far as their variances agree. It is Smyth's moderated
 * variance (2004), made cautious so that the family's coverage holds when the variances do differ.
 */
public final class PooledVariance {
    /** Comparisons that share a baseline have a correlation of a half, so their variances have one of a quarter. */
    private static final double CORRELATION = 0.25;

    /** The share of the others' degrees of freedom that is lent at most. */
    private static final double LENT = 0.5;

    /** Keeps one very noisy member from widening all the others. */
    private static final double MOST_OVER_GEOMETRIC_MEAN = 3;

    private PooledVariance() {}

    /** The estimate with more degrees of freedom, and a standard error that is never below its own. It is one of the family. */
    public static Estimate moderate(Estimate own, List<Estimate> family) {
        List<Estimate> usable = family.stream().filter(PooledVariance::isUsable).toList();
        if (!isUsable(own) || usable.size() < 2) {
            return own;
        }
        double[] variances =
                usable.stream().mapToDouble(one -> Math.pow(one.deviation(), 2)).toArray();
        double pooled = Math.min(
                Mean.of(variances).getAsDouble(),
                MOST_OVER_GEOMETRIC_MEAN * GeometricMean.of(variances).getAsDouble());

        // The variance of the true log variances: that of the observed ones, less what sampling explains.
        double spread =
                Variance.of(Arrays.stream(variances).map(Math::log).toArray()).getAsDouble()
                        - usable.stream()
                                .mapToDouble(one -> Trigamma.value(one.freedom() / 2))
                                .average()
                                .orElseThrow();
        double all = usable.stream().mapToDouble(Estimate::freedom).sum() / (1 + CORRELATION * (usable.size() - 1));
        double lent =
                Math.min(Math.max(0, LENT * (all - own.freedom())), spread > 0 ? 2 / spread : Double.POSITIVE_INFINITY);

        double variance = Math.pow(own.deviation(), 2);
        double moderated = Math.max(variance, (own.freedom() * variance + lent * pooled) / (own.freedom() + lent));
        return new Estimate(own.mean(), Math.sqrt(moderated / own.count()), own.freedom() + lent, own.count());
    }

    private static boolean isUsable(Estimate estimate) {
        return estimate.hasInterval() && estimate.freedom() >= 2;
    }
}
