package dev.benchbook.engine;

import static java.util.Objects.requireNonNull;

import dev.benchbook.failure.Require;
import dev.benchbook.model.run.Run;
import java.util.List;
import java.util.Map;

/** Reopens a finished run for more rounds. */
final class RunExtension {
    private RunExtension() {}

    /** The run, unfinished again. If its last extension was cut short, this one takes its place and keeps its rounds. */
    static Run reopen(Run run, int moreRounds) {
        Require.that(run.damaged().isEmpty(), "The run cannot be extended. " + String.join(" ", run.damaged()));
        Run.Status status = run.status();
        int from = status.ending() == null ? requireNonNull(status.extension()).from() : run.rounds();
        return new Run(
                run.header(),
                new Run.Status(
                        status.notRun(),
                        status.unsliced(),
                        status.notes(),
                        null,
                        List.of(),
                        null,
                        new Run.Extension(from, Math.max(run.rounds(), from + moreRounds))),
                run.trials(),
                run.damaged());
    }

    /** The variants that the added rounds leave out: the same as before. Throws if one that has figures cannot run now. */
    static Map<String, String> notRun(Run run, Map<String, String> obstacles) {
        obstacles.forEach((variant, reason) -> Require.that(
                run.status().notRun().containsKey(variant),
                "The run cannot be extended, because \"" + variant + "\" cannot run now. " + reason));
        return run.status().notRun();
    }
}
