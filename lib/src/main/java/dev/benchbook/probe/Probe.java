package dev.benchbook.probe;

import dev.benchbook.model.Readings;

/** Internal. Watches one trial. Under slices it is told when the load is its variant's, and counts only that. */
public interface Probe {
    /** Warm-up is over. The server is awake and has no load. */
    default void begin() {}

    /** The load is about to come to this variant. */
    default void enter() {}

    /** The load has been here since the last call. That time belongs to this second, which is negative in warm-up. */
    default void leave(int second) {}

    /** The trial is over, however it went. */
    default void close() {}

    /** Measuring is over. What the probes before this one have read is given. */
    Readings end(Readings soFar);
}
