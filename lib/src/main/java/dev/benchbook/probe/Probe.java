package dev.benchbook.probe;

import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Readings;

/** Internal. Observes one trial. With slices, it is told when its variant runs, and counts only that time. */
public interface Probe {
    /** Warm-up is over. The system runs and has no load. */
    default void beginMeasuring() {}

    /** The variant is about to run. */
    default void resume() {}

    /**
     * Attributes the time since the last call of this or {@link #resume} to {@code second}, which is negative in
     * warm-up.
     */
    default void record(int second) {}

    /** The variant has stopped running. */
    default void pause() {}

    /** Measuring is over, and the system runs with no load. {@code soFar} is what the load and the earlier probes have read. */
    Readings end(Readings soFar, LoadTotals load);

    /** Whether this probe supplies the workload's headline metric. */
    default boolean leads() {
        return false;
    }

    /** Called when the trial ends, whether or not it succeeded. */
    default void close() {}
}
