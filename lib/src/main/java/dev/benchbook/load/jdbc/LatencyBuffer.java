package dev.benchbook.load.jdbc;

import org.HdrHistogram.Histogram;

/**
 * Buffers one client's latencies for the histogram that all of a server's clients share. Batching keeps its lock
 * uncontended, and sharing avoids the memory and cache footprint of a histogram per client.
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
