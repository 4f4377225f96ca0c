package dev.benchbook.load.jdbc;

import static java.time.Duration.ofNanos;

import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;

/** A histogram of a client's time by transaction length, in power-of-two buckets. */
final class TransactionLengths {
    /** The upper bound of the first bucket. */
    private static final long FIRST_BUCKET_NANOS = 2_000_000;

    private final long[] nanosByBucket = new long[Long.SIZE];

    void add(long nanos) {
        nanosByBucket[Long.SIZE - Long.numberOfLeadingZeros(nanos / FIRST_BUCKET_NANOS)] += nanos;
    }

    /** Adds the other histogram to this one, and clears it. */
    void takeFrom(TransactionLengths other) {
        Arrays.setAll(nanosByBucket, bucket -> nanosByBucket[bucket] + other.nanosByBucket[bucket]);
        Arrays.fill(other.nanosByBucket, 0);
    }

    /** The shortest slice in which two thirds of the time goes to transactions of under a tenth of it. Empty if there were none. */
    Optional<Duration> shortestSlice() {
        long all = Arrays.stream(nanosByBucket).sum();
        long below = 0;
        for (int bucket = 0; all > 0 && bucket < nanosByBucket.length; bucket++) {
            below += nanosByBucket[bucket];
            if (3 * below >= 2 * all) {
                return Optional.of(ofNanos(10 * (FIRST_BUCKET_NANOS << bucket)));
            }
        }
        return Optional.empty();
    }
}
