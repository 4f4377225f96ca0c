package dev.benchbook.inference;

import dev.benchbook.analysis.Verdict;
import dev.benchbook.diagnostic.Diagnostic;
import dev.benchbook.model.run.Run;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Internal. A run's comparisons, each held against the slowdown that its gate is about. */
public record GateCheck(double slowdown, List<Judgement> comparisons) {
    /** Empty if the run has no gate. */
    public static Optional<GateCheck> of(Run run) {
        return Optional.ofNullable(run.definition().schedule().order().gate()).map(slowdown -> {
            Comparisons all = new Comparisons(run);
            Stream<Judgement> means = all.suites().stream()
                    .filter(name -> run.definition().suite(name).size() > 1)
                    .map(name -> all.of(name, null));
            return new GateCheck(
                    slowdown, Stream.concat(means, all.all().stream()).toList());
        });
    }

    /** The comparisons that show the slowdown. One that is diluted can, as the true effect is only larger. */
    public List<Judgement> shown() {
        return comparisons.stream()
                .filter(one -> one.verdict() != Verdict.NOT_RUN
                        && one.verdict() != Verdict.INVALID
                        && one.concern(Diagnostic.Severity.UNKNOWN_NOISE).isEmpty())
                .filter(one -> (one.terms().higherIsBetter() ? 1 / one.high() : one.low()) > 1 + slowdown)
                .toList();
    }

    /** Those that do not rule it out. */
    public List<Judgement> open() {
        return comparisons.stream()
                .filter(one -> !(one.isBounded()
                        && (one.terms().higherIsBetter() ? 1 / one.low() : one.high()) < 1 + slowdown))
                .toList();
    }

    public boolean isDecided() {
        return !shown().isEmpty() || open().isEmpty();
    }
}
