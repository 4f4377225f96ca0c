package dev.benchbook.system.memory;

import java.util.Arrays;

/**
 * How long a batch of operations takes: the median within each slice, averaged over the slices. An interrupt, or a stretch in which the
 * hypervisor runs another guest, spoils a few batches and says nothing about memory.
 */
final class BatchTimes {
    private final long[] recent = new long[1 << 12];
    private int count;
    private double sum;
    private double weight;

    /** A window with very many batches is taken as several slices. */
    void add(long nanos) {
        recent[count++] = nanos;
        if (count == recent.length) {
            endSlice();
        }
    }

    void endSlice() {
        if (count > 0) {
            long elapsed = 0;
            for (int i = 0; i < count; i++) {
                elapsed += recent[i];
            }
            Arrays.sort(recent, 0, count);
            sum += (double) elapsed / recent[count / 2];
            weight += (double) elapsed;
            count = 0;
        }
    }

    /** Slices count by their length. NaN before the first has ended. */
    double batchesPerSecond() {
        return 1e9 * sum / weight;
    }

    void reset() {
        count = 0;
        sum = 0;
        weight = 0;
    }
}
