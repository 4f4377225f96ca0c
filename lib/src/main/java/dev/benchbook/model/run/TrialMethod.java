package dev.benchbook.model.run;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.benchbook.model.Schedule;
import dev.benchbook.text.Units;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Internal. How a trial was measured.
 *
 * @param slice the length of its slices; absent for a whole trial
 * @param frozen whether a slice ended by freezing the load in the middle of its work
 * @param alternating whether a slice was a number of whole runs of a program or a query, and so at least one
 * @param reason why this method was used, as a clause that can follow "because"; absent in format 1
 * @param warmup absent unless the pilot found the schedule's too short
 */
public record TrialMethod(
        @Nullable Duration slice,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean frozen,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean alternating,
        @Nullable String reason,
        @Nullable Duration warmup) {
    /** The name of the results column that holds {@link #label}. Charts use it to mark where the method changes. */
    public static final String COLUMN = "measured_in";

    public TrialMethod(@Nullable Duration slice, boolean frozen, @Nullable String reason) {
        this(slice, frozen, false, reason, null);
    }

    public TrialMethod withWarmup(@Nullable Duration longer) {
        return new TrialMethod(slice, frozen, alternating, reason, longer);
    }

    /** The schedule with its warm-up. */
    public Schedule appliedTo(Schedule schedule) {
        return warmup == null ? schedule : schedule.withWarmup(warmup, false);
    }

    public static TrialMethod whole(@Nullable String reason) {
        return new TrialMethod(null, false, reason);
    }

    public static TrialMethod inAlternatingRuns(Duration turn, @Nullable String reason) {
        return new TrialMethod(turn, false, true, reason, null);
    }

    public boolean sliced() {
        return slice != null;
    }

    /** Such as "slices of 20 ms". */
    public String label() {
        if (alternating) {
            return "alternating runs";
        }
        return slice == null ? "whole trials" : "slices of " + Units.time(slice) + (frozen ? " by freezing" : "");
    }
}
