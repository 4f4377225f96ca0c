package dev.benchbook.load.sql;

import java.util.random.RandomGenerator;
import org.apache.commons.rng.sampling.distribution.RejectionInversionZipfSampler;

/** Internal. The random distributions of pgbench and TPC-C. Both ends of a range are included. */
public final class Distributions {
    private Distributions() {}

    public static long uniform(RandomGenerator random, long low, long high) {
        return low + random.nextLong(span(low, high));
    }

    public static int between(RandomGenerator random, int low, int high) {
        return random.nextInt(low, high + 1);
    }

    /** A normal distribution, cut off {@code parameter} standard deviations from the middle, over the range. */
    public static long gaussian(RandomGenerator random, long low, long high, double parameter) {
        if (!(parameter >= 2)) {
            throw new ArithmeticException("the parameter of random_gaussian must be 2 or more");
        }
        double deviations;
        do {
            deviations = random.nextGaussian();
        } while (deviations < -parameter || deviations >= parameter);
        return low + (long) (span(low, high) * ((deviations + parameter) / (2 * parameter)));
    }

    /** The k-th value of the range has a probability proportional to k^-parameter. */
    public static long zipfian(RandomGenerator random, long low, long high, double parameter) {
        if (!(parameter >= 1.001 && parameter <= 1000) || span(low, high) > Integer.MAX_VALUE) {
            throw new ArithmeticException(
                    "random_zipfian needs a parameter from 1.001 to 1000, and at most 2^31 values");
        }
        return low
                - 1
                + RejectionInversionZipfSampler.of(random::nextLong, (int) span(low, high), parameter)
                        .sample();
    }

    /** TPC-C's NURand, with its constant {@code c}. */
    public static int skewed(RandomGenerator random, int a, int c, int low, int high) {
        return ((between(random, 0, a) | between(random, low, high)) + c) % (high - low + 1) + low;
    }

    private static long span(long low, long high) {
        if (high < low) {
            throw new ArithmeticException("the range from " + low + " to " + high + " is empty");
        }
        return Math.addExact(Math.subtractExact(high, low), 1);
    }
}
