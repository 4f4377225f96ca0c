package dev.benchbook.workload.jdbc;

import java.time.Duration;

/** Internal. The slices of a first round showed that the round must be arranged otherwise. */
public abstract sealed class UnfitForSlices extends Exception {
    private static final long serialVersionUID = 1;

    /** The load writes, which had not been known. */
    public static final class Writes extends UnfitForSlices {
        private static final long serialVersionUID = 1;
    }

    /** Transactions are too long for slices of this length. */
    public static final class TooSlow extends UnfitForSlices {
        private static final long serialVersionUID = 1;
        private final Duration transaction;

        TooSlow(Duration transaction) {
            this.transaction = transaction;
        }

        /** The mean time of one, in the quickest slice. */
        public Duration transaction() {
            return transaction;
        }
    }
}
