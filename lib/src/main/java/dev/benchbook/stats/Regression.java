package dev.benchbook.stats;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Internal. Least squares, for a mean that is adjusted for known influences on each observation. */
public final class Regression {
    /** A column with less than this share of its square sum left by the earlier ones adds nothing to them. */
    private static final double COLLINEAR = 1e-9;

    private Regression() {}

    /**
     * The mean that the sample would have if every covariate were zero. Each covariate costs a degree of freedom, unless the earlier
     * ones imply it. If the covariates cannot be told from the mean, this is the plain mean, with no interval.
     */
    public static Estimate intercept(double[] sample, List<double[]> covariates) {
        List<double[]> basis = new ArrayList<>();
        covariates.forEach(covariate -> independentPart(covariate, basis).ifPresent(basis::add));
        if (basis.isEmpty()) {
            return Estimate.of(sample);
        }
        double[] constant = DoubleStream.generate(() -> 1).limit(sample.length).toArray();
        Optional<double[]> weights = independentPart(constant, basis);
        int freedom = sample.length - 1 - basis.size();
        if (weights.isEmpty() || freedom < 1) {
            return new Estimate(Estimate.of(sample).mean(), Double.NaN, 0, sample.length);
        }
        basis.add(weights.get());
        double count = dot(weights.get(), weights.get());
        double[] residuals = residuals(sample, basis);
        return new Estimate(
                dot(weights.get(), sample) / count,
                Math.sqrt(dot(residuals, residuals) / freedom / count),
                freedom,
                count);
    }

    private static Optional<double[]> independentPart(double[] column, List<double[]> basis) {
        return Optional.of(residuals(column, basis)).filter(rest -> dot(rest, rest) > COLLINEAR * dot(column, column));
    }

    /** What is left of a column after its projections on orthogonal ones. */
    private static double[] residuals(double[] column, List<double[]> basis) {
        double[] rest = column.clone();
        for (double[] other : basis) {
            double slope = dot(rest, other) / dot(other, other);
            Arrays.setAll(rest, i -> rest[i] - slope * other[i]);
        }
        return rest;
    }

    private static double dot(double[] a, double[] b) {
        return IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).sum();
    }
}
