package dev.benchbook.inference;

import dev.benchbook.analysis.Verdict;
import dev.benchbook.diagnostic.Diagnostic;
import dev.benchbook.model.Definition;
import dev.benchbook.model.run.Run;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Internal. A run's comparisons, each held against the slowdown that its gate is about.
 *
 * @param lost the baseline's queries or benchmarks that a variant lacks, of which nothing can be ruled out
 */
public record GateCheck(double slowdown, List<Judgement> comparisons, List<String> lost) {
    /** Empty if the run has no gate. */
    public static Optional<GateCheck> of(Run run) {
        return Optional.ofNullable(run.definition().schedule().order().gate()).map(slowdown -> {
            Comparisons all = new Comparisons(run);
            Stream<Judgement> means = all.suites().stream()
                    .filter(name -> run.definition().suite(name).size() > 1)
                    .map(name -> all.of(name, null));
            String baseline =
                    run.definition().variants().getFirst().levels().getFirst().label();
            return new GateCheck(
                    slowdown,
                    Stream.concat(all.all().stream(), means).toList(),
                    run.definition().unmatched().stream()
                            .filter(one -> one.in().contains(baseline))
                            .map(Definition.Unmatched::name)
                            .toList());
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

    /** Whether more rounds could add nothing. */
    public boolean isSettled() {
        return !shown().isEmpty() || open().isEmpty();
    }
}
