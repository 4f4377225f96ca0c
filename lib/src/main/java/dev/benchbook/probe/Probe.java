package dev.benchbook.probe;

import dev.benchbook.model.LoadTotals;
import dev.benchbook.model.Readings;

/** Internal. Watches one trial. Under slices it is told when the time is its variant's, and counts only that. */
public interface Probe {
    /** Warm-up is over. The system runs and has no load. */
    default void beginMeasuring() {}

    /** The variant is about to run. */
    default void resume() {}

    /** The variant has run since the last call of this or {@link #resume}. That time belongs to this second, which is negative in warm-up. */
    default void record(int second) {}

    /** The variant has stopped running. */
    default void pause() {}

    /** Measuring is over, and the system runs with no load. {@code soFar} is what the load and the earlier probes have read. */
    Readings end(Readings soFar, LoadTotals load);

    /** Whether what it reads is the workload's headline. */
    default boolean leads() {
        return false;
    }

    /** The trial is over, however it went. */
    default void close() {}
}
