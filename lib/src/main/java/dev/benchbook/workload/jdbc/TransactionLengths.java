package dev.benchbook.workload.jdbc;

import static java.time.Duration.ofNanos;

import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;

/** How a client's time divides among transactions of different lengths, in steps of a factor of two. */
final class TransactionLengths {
    /** The limit of the first step. */
    private static final long SHORTEST = 2_000_000;

    private final long[] nanosByStep = new long[Long.SIZE];

    void add(long nanos) {
        nanosByStep[Long.SIZE - Long.numberOfLeadingZeros(nanos / SHORTEST)] += nanos;
    }

    /** Moves another's counts here. */
    void takeFrom(TransactionLengths other) {
        Arrays.setAll(nanosByStep, step -> nanosByStep[step] + other.nanosByStep[step]);
        Arrays.fill(other.nanosByStep, 0);
    }

    /** The shortest slice in which two thirds of the time goes to transactions of under a tenth of it. Empty if there were none. */
    Optional<Duration> shortestSlice() {
        long all = Arrays.stream(nanosByStep).sum();
        long below = 0;
        for (int step = 0; all > 0 && step < nanosByStep.length; step++) {
            below += nanosByStep[step];
            if (3 * below >= 2 * all) {
                return Optional.of(ofNanos(10 * (SHORTEST << step)));
            }
        }
        return Optional.empty();
    }
}
