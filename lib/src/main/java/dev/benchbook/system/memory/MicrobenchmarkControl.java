package dev.benchbook.system.memory;

import dev.benchbook.model.BenchbookException;
import java.util.List;
import java.util.Optional;

/** Internal. Requests to a microbenchmark's process, and its answers. */
public interface MicrobenchmarkControl {
    void send(int request, long... arguments);

    List<Long> processes();

    /** How many of its threads work at once. */
    int threads();

    /** The next answer, or empty if none arrives within {@code nanos}. Throws {@code Unavailable} if it is a refusal. */
    Optional<String> answer(long nanos) throws InterruptedException;

    /** Requests a report of the results so far. Call it only between windows. */
    MicrobenchmarkMain.Report state();

    /** The error for an answer that has not come in time. */
    BenchbookException overdue();
}
