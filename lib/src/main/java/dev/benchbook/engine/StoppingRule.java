package dev.benchbook.engine;

import dev.benchbook.analysis.Verdict;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.inference.GateCheck;
import dev.benchbook.inference.Judgement;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import dev.benchbook.text.Units;
import java.util.List;
import java.util.Optional;

/** Decides after each round whether a run ends before its last. */
record StoppingRule(Schedule.Rounds rounds) {
    /** Why the run ends here, for the reader. {@code timeIsUp} says that the budget does not cover another round. */
    Optional<String> after(int round, Run run, boolean timeIsUp) {
        if (run.trials().stream().map(Trial::round).distinct().count() >= 2
                && run.trials().stream().allMatch(trial -> trial.failure() != null)) {
            return Optional.of("It stopped because every trial of two rounds failed.");
        }
        // A resumed run has looked at its earlier rounds already.
        if (run.rounds() > round) {
            return Optional.empty();
        }
        Schedule.Precision precision = rounds.precision();
        if (precision == null && rounds.budget() == null && rounds.gate() == null) {
            return Optional.empty();
        }
        List<Judgement> all = new Comparisons(run).all();
        List<Judgement> measured = all.stream()
                .filter(comparison -> comparison.verdict() != Verdict.NOT_RUN)
                .toList();
        if (!all.isEmpty()
                && measured.isEmpty()
                && (round > 1 || run.trials().stream().allMatch(trial -> trial.failure() == null))) {
            return Optional.of("It stopped because no variant could be compared with its baseline.");
        }
        if (precision == null) {
            if (timeIsUp && round >= rounds.guaranteed()) {
                return Optional.of(Run.Status.TIME_USED);
            }
            return GateCheck.of(run)
                    .filter(check -> round < rounds.rounds() && round >= rounds.guaranteed() && check.isSettled())
                    .map(_ -> "It stopped once the figures had decided the gate.");
        }
        String aim = "±" + Units.figure(100 * precision.halfWidth()) + "%";
        if (!measured.isEmpty()
                && measured.stream()
                        .allMatch(comparison -> comparison.high() / comparison.ratio() - 1 <= precision.halfWidth())) {
            return Optional.of("It stopped at a precision of " + aim
                    + (measured.size() < all.size() ? " for the variants that have figures." : "."));
        }
        return timeIsUp || round == rounds.rounds()
                ? Optional.of("It ran out of " + (timeIsUp ? "time" : "rounds") + " before a precision of " + aim
                        + " was reached.")
                : Optional.empty();
    }
}
