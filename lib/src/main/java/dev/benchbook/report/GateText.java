package dev.benchbook.report;

import dev.benchbook.analysis.Verdict;
import dev.benchbook.diagnostic.Diagnostic;
import dev.benchbook.inference.GateCheck;
import dev.benchbook.inference.Judgement;
import dev.benchbook.text.Units;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** What a gate has found, in a sentence. */
final class GateText {
    private GateText() {}

    static Headline of(GateCheck check) {
        String slowdown = "a slowdown of more than " + Units.figure(100 * check.slowdown()) + "%";
        if (!check.shown().isEmpty()) {
            return new Headline(
                    "Failed: " + slowdown + " is shown" + naming(check, check.shown()) + ".", Headline.RED, true);
        }
        List<Judgement> open = check.open();
        if (!check.lost().isEmpty()) {
            return new Headline(
                    "Undecided: only the baseline has " + String.join(", ", check.lost())
                            + ". If that is meant, leave it out with filter(pattern).",
                    Headline.AMBER,
                    true);
        }
        if (open.isEmpty()) {
            return new Headline("Passed: " + slowdown + " is ruled out.", Headline.GREEN, true);
        }
        return new Headline(
                "Undecided: " + slowdown + " is neither shown nor ruled out" + naming(check, open) + ". "
                        + remedy(open),
                Headline.AMBER,
                true);
    }

    private static String naming(GateCheck check, List<Judgement> some) {
        return check.comparisons().size() == 1
                ? ""
                : " for " + StringUtils.stripEnd(some.getFirst().terms().variant(), ",")
                        + (some.size() > 1 ? ", and in " + Units.count(some.size() - 1, "other comparison") : "");
    }

    private static String remedy(List<Judgement> open) {
        if (open.stream().anyMatch(one -> one.verdict() == Verdict.NOT_RUN)) {
            return "A variant has no result.";
        }
        return Stream.of(Diagnostic.Severity.INVALID, Diagnostic.Severity.DILUTING)
                .flatMap(severity -> open.stream().flatMap(one -> one.concern(severity).stream()))
                .findFirst()
                .map(concern -> "More time would not help, because " + concern.reason + ".")
                .orElse("Give it more time.");
    }
}
