package dev.benchbook.load.sql;

import dev.benchbook.model.run.Readings;

/** Internal. The counts that both drivers report. */
public final class TransactionCounts {
    public static final String TIMEOUT_REMEDY = " If it needs longer, say so with timeout(...).";

    private TransactionCounts() {}

    public static void add(Readings.Builder readings, double done, double failed, double retries) {
        readings.gain("transactions", "transactions", done)
                .cost("failed", "transactions", failed)
                .cost("retries", "retries", retries);
    }
}
