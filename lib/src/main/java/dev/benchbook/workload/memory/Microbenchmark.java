package dev.benchbook.workload.memory;

import dev.benchbook.model.Evidence;
import dev.benchbook.model.Readings;
import java.time.Duration;
import java.util.List;

/** A microbenchmark, set up in its own process. It adds up what it does over its windows. */
interface Microbenchmark {
    /** An address in the memory that it works on now. */
    long address();

    /** Runs for about so many nanoseconds. In a slice, it does not count the time for which its caches are still cold. */
    void run(long nanos, boolean slice);

    /** Forgets what it has done so far. */
    void reset();

    Readings readings();

    /** How many loads, updates or segments it has come to, the uncounted ones included. */
    long operations();

    /** The shortest slice that suits it, judged from what it has done so far. */
    Duration shortestSlice();

    /** What it can prove beyond what its process shows. */
    default List<Evidence> evidence() {
        return List.of();
    }
}
