package dev.benchbook.engine.slice;

/** Internal. The worker's monotonic clock. Tests pass one that they move themselves. */
public interface Clock {
    Clock SYSTEM = System::nanoTime;

    long nanoTime();
}
