package dev.benchbook.system.memory;

import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Readings;
import java.time.Duration;
import java.util.List;

/** A microbenchmark, set up in its own process. It accumulates its counts across windows. */
interface Microbenchmark {
    /** An address in the memory that it works on now. */
    long address();

    /** Runs for about {@code nanos}. In a slice, the time spent warming the caches is not counted. */
    void run(long nanos, boolean slice);

    /** Resets the counts. */
    void reset();

    Readings readings();

    /** The number of loads, updates or segments since the last reset, including uncounted ones. */
    long operations();

    /** The shortest usable slice, estimated from the measurements so far. */
    Duration shortestSlice();

    /** Evidence in addition to what the worker reads from the process's /proc files. */
    default List<Evidence> evidence() {
        return List.of();
    }
}
