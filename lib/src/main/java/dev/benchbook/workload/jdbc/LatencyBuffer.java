package dev.benchbook.workload.jdbc;

import org.HdrHistogram.Histogram;

/**
 * One client's way into the histogram of all of a server's clients. Values go in by the batch, so clients rarely meet
 * at its lock, and neither memory nor the CPU's caches have to hold a histogram for each.
 */
final class LatencyBuffer {
    private final Histogram shared;
    private final long[] batch = new long[128];
    private int size;

    LatencyBuffer(Histogram shared) {
        this.shared = shared;
    }

    void record(long nanos) {
        batch[size++] = nanos;
        if (size == batch.length) {
            flush();
        }
    }

    void flush() {
        synchronized (shared) {
            for (int i = 0; i < size; i++) {
                shared.recordValue(batch[i]);
            }
        }
        size = 0;
    }
}
