package dev.benchbook.model;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Internal. How long and in what order variants are measured. The nested records are flattened in JSON.
 *
 * @param timeout absent if the user set none
 * @param warmupMayGrow whether the user set no warm-up, so that the pilot may lengthen it
 */
public record Schedule(
        Duration warmup,
        Duration measure,
        @JsonUnwrapped Rounds order,
        @JsonUnwrapped Slices slicing,
        @JsonUnwrapped Data data,
        @Nullable Duration timeout,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean warmupMayGrow) {
    public static final int MAX_ROUNDS = 9999;

    /** With fewer, the spread has one degree of freedom, and an interval rests wholly on the assumption of normal noise. */
    public static final int ROUNDS_FOR_A_VERDICT = 3;

    public static final Duration DEFAULT_WARMUP = ofSeconds(3);
    public static final Duration DEFAULT_MEASURE = ofSeconds(8);

    /** What a run takes outside its rounds, such as starting the worker and storing the result. */
    public static final Duration RUN_OVERHEAD = ofSeconds(2);

    /**
     * The number and order of the rounds.
     *
     * @param rounds the maximum, if a precision or a budget is set
     * @param seed absent if the user set none
     * @param batched whether all trials of a variant run before those of the next
     * @param balanced whether the start order is balanced over rounds. Without that, as in format 1, intervals are plain paired ones
     * @param budget the time for the whole run, if rounds go on for as long as it lasts
     * @param fewest what the user gave for {@link #guaranteed}, or 0
     * @param gate a slowdown, as a fraction. The run ends early once that is shown or ruled out
     */
    public record Rounds(
            int rounds,
            @Nullable Long seed,
            boolean batched,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean balanced,
            @Nullable Precision precision,
            @Nullable Duration budget,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) int fewest,
            @Nullable Double gate) {
        public Rounds(
                int rounds,
                @Nullable Long seed,
                boolean batched,
                boolean balanced,
                @Nullable Precision precision,
                @Nullable Duration budget) {
            this(rounds, seed, batched, balanced, precision, budget, 0, null);
        }

        /** The rounds that are run even if they outlast the budget. */
        public int guaranteed() {
            return Math.min(rounds, fewest == 0 && budget != null ? ROUNDS_FOR_A_VERDICT : fewest);
        }

        /** So many rounds, interleaved and balanced. */
        public static Rounds of(int rounds) {
            return new Rounds(rounds, null, false, true, null, null);
        }
    }

    /** Stop once every interval is within {@code halfWidth} of its ratio, or the time budget is used up. */
    public record Precision(double halfWidth, Duration budget) {}

    /**
     * The user's choice of measuring method.
     *
     * @param whole whether to run whole trials instead of slices
     * @param slice the slice length; absent if the worker chooses it
     */
    public record Slices(boolean whole, @Nullable Duration slice) {}

    /**
     * What is done with a server's data before a trial.
     *
     * @param resetEvery how many trials of a variant share one copy of the data; 0 for all of them
     */
    public record Data(int resetEvery, boolean prewarm) {
        /** Whether the next round reuses the data that this round leaves. */
        public boolean keptAfter(int round) {
            return resetEvery == 0 || round % resetEvery != 0;
        }
    }

    public Schedule(
            Duration warmup, Duration measure, Rounds order, Slices slicing, Data data, @Nullable Duration timeout) {
        this(warmup, measure, order, slicing, data, timeout, false);
    }

    public Schedule withWarmup(Duration other, boolean mayGrow) {
        return new Schedule(other, measure, order, slicing, data, timeout, mayGrow);
    }

    /** A schedule of interleaved rounds, each on fresh, prewarmed data. The worker chooses the method. */
    public static Schedule of(Duration warmup, Duration measure, int rounds) {
        return new Schedule(warmup, measure, Rounds.of(rounds), new Slices(false, null), new Data(1, true), null);
    }

    /** Whether the two differ at most in what decides how many rounds there are, and in the lengths that a budget chose. */
    public boolean hasSameTrialsAs(Schedule other) {
        boolean chosen = order.budget != null || other.order.budget != null;
        return (chosen || (warmup.equals(other.warmup) && measure.equals(other.measure)))
                && Objects.equals(order.seed, other.order.seed)
                && order.batched == other.order.batched
                && slicing.equals(other.slicing)
                && data.equals(other.data)
                && Objects.equals(timeout, other.timeout);
    }

    /** The timeout for one transaction. */
    public Duration transactionLimit() {
        return requireNonNullElse(timeout, ofMinutes(10));
    }
}
