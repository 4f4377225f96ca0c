package dev.benchbook.model;

import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Internal. How long and in what order variants are measured. The fields of its parts are stored side by side.
 *
 * @param timeout absent if the user set none
 */
public record Schedule(
        Duration warmup,
        Duration measure,
        @JsonUnwrapped Rounds order,
        @JsonUnwrapped Slices slicing,
        @JsonUnwrapped Data data,
        @Nullable Duration timeout) {
    /**
     * The number and order of the rounds.
     *
     * @param rounds with a precision, the most that are run
     * @param seed absent if the user left it to chance
     * @param batched whether all trials of a variant run before those of the next
     */
    public record Rounds(
            int rounds,
            @Nullable Long seed,
            boolean batched,
            @Nullable Precision precision) {}

    /** Stop once every interval is within {@code halfWidth} of its ratio, or the time is spent. */
    public record Precision(double halfWidth, Duration budget) {}

    /**
     * What the user asked of the method.
     *
     * @param whole whether trials are to be whole
     * @param slice absent if its length is left to the worker
     */
    public record Slices(boolean whole, @Nullable Duration slice) {}

    /**
     * What is done with a server's data before a trial.
     *
     * @param resetEvery the trials of a variant that share one copy of the data; 0 for all of them
     */
    public record Data(int resetEvery, boolean prewarm) {
        /** Whether the next round goes on with the data that this one leaves. */
        public boolean keptAfter(int round) {
            return resetEvery == 0 || round % resetEvery != 0;
        }
    }

    /** So many interleaved rounds, each on fresh and prewarmed data, with the method left to the worker. */
    public static Schedule of(Duration warmup, Duration measure, int rounds) {
        return new Schedule(
                warmup,
                measure,
                new Rounds(rounds, null, false, null),
                new Slices(false, null),
                new Data(1, true),
                null);
    }

    /** The longest that one transaction may take. */
    public Duration transactionLimit() {
        return requireNonNullElse(timeout, ofMinutes(10));
    }
}
