package dev.benchbook.workload.memory;

import dev.benchbook.model.Evidence;
import dev.benchbook.model.Readings;
import java.time.Duration;
import java.util.List;

/** A microbenchmark, set up in its own process. */
interface Microbenchmark {
    /** An address in the memory that it works on now. */
    long address();

    /** Runs for about this long. */
    Readings run(Duration time) throws InterruptedException;

    /** How many loads, updates or segments the last run came to. */
    long operations();

    /** What it can prove beyond what its process shows. */
    default List<Evidence> evidence() {
        return List.of();
    }
}
