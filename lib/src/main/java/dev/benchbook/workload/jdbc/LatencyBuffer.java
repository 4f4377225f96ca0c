package dev.benchbook.workload.jdbc;

import org.HdrHistogram.Histogram;

/**
 * Buffers one client's latencies for the histogram that all of a server's clients share. Batches keep its lock
 * uncontended, and neither memory nor the CPU's caches have to hold a histogram for each.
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
