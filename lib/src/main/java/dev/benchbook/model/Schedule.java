package dev.benchbook.model;

import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Internal. How long and in what order variants are measured.
 *
 * @param rounds with a precision, the most that are run
 * @param seed absent if the user left it to chance
 * @param whole whether the user asked for whole trials
 * @param slice absent if the user left its length to the worker
 * @param resetEvery the trials of a variant that share one copy of the data; 0 for all of them
 * @param timeout absent if the user set none
 */
public record Schedule(
        Duration warmup,
        Duration measure,
        int rounds,
        @Nullable Long seed,
        boolean whole,
        @Nullable Duration slice,
        boolean batched,
        int resetEvery,
        boolean prewarm,
        @Nullable Precision precision,
        @Nullable Duration timeout) {
    /** The longest that one transaction may take. */
    public Duration transactionLimit() {
        return requireNonNullElse(timeout, ofMinutes(10));
    }

    /** Stop once every interval is within {@code halfWidth} of its ratio, or the time is spent. */
    public record Precision(double halfWidth, Duration budget) {}
}
