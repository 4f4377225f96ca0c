package dev.benchbook.engine.slice;

import dev.benchbook.text.Units;

/**
 * Internal. What a system has logged for storage since its load began.
 *
 * @param transactions those that wrote
 * @param records log records, which unlike bytes depend little on how far the load has got; they may lag until a phase ends
 */
public record Writes(long transactions, long bytes, long records) {
    public static final Writes NONE = new Writes(0, 0, 0);

    /** An idle server logs a few hundred bytes a minute, and a page now and then as it prunes its catalog. */
    private static final long IDLE_BYTES = 64 * Units.KB;

    public boolean any() {
        return transactions > 0 || bytes > IDLE_BYTES;
    }

    /** Whether a transaction here clearly writes more than one there. */
    boolean exceeds(Writes other) {
        return any()
                && (!other.any()
                        || each(records) > 1.25 * other.each(other.records)
                        || each(bytes) > 1.5 * other.each(other.bytes));
    }

    private double each(long total) {
        return (double) total / Math.max(1, transactions);
    }
}
