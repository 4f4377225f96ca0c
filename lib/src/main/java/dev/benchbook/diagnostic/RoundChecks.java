package dev.benchbook.diagnostic;

import dev.benchbook.model.Schedule;
import dev.benchbook.stats.Estimate;
import java.util.Optional;

/** Internal. What the number of rounds, and the figures of an estimate, leave unknown. */
public final class RoundChecks {
    /** With fewer rounds an interval is wide. */
    public static final int FEW = 5;

    private RoundChecks() {}

    /** What stands in the way of an interval from so many figures on a side. */
    public static Optional<Diagnostic> ofEstimate(Estimate estimate, int count, boolean sequential) {
        if (count > 0 && Double.isNaN(estimate.mean())) {
            return Optional.of(Diagnostic.of(Concern.NO_RATIO).as(Diagnostic.Severity.UNKNOWN_NOISE));
        }
        return count < Schedule.ROUNDS_FOR_A_VERDICT || estimate.hasInterval()
                ? ofRounds(count, sequential)
                : Optional.of(Diagnostic.of(estimate.freedom() == 0 ? Concern.ONE_ORDER : Concern.NO_VARIANCE)
                        .as(Diagnostic.Severity.UNKNOWN_NOISE));
    }

    /** An interval that holds at every look needs one round more than {@link #FEW} to exist at all. */
    static Optional<Diagnostic> ofRounds(int count, boolean sequential) {
        int enough = sequential ? FEW + 1 : FEW;
        if (count < (sequential ? enough : Schedule.ROUNDS_FOR_A_VERDICT)) {
            return Optional.of(
                    Diagnostic.of(Concern.TOO_FEW_ROUNDS, count, enough).as(Diagnostic.Severity.UNKNOWN_NOISE));
        }
        return Optional.of(Diagnostic.of(Concern.FEW_ROUNDS, count, enough)).filter(_ -> count < enough);
    }
}
