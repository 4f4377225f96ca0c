package dev.benchbook.inference;

import static java.util.Objects.requireNonNull;

import dev.benchbook.analysis.Verdict;
import dev.benchbook.diagnostic.Concern;
import dev.benchbook.diagnostic.Diagnostic;
import dev.benchbook.diagnostic.RoundChecks;
import dev.benchbook.failure.Require;
import dev.benchbook.stats.Estimate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Internal. A ratio with its interval and its diagnostics. The verdict is decided here, and put in words elsewhere. */
public final class Judgement {
    static final double ALPHA = 0.05;

    private final Estimate estimate;
    private final Terms terms;

    /** Worked out when first needed, as an interval needs none. */
    private final Supplier<List<Diagnostic>> findDiagnostics;

    private @Nullable List<Diagnostic> diagnostics;

    /** Compares the same variant with another of its run. Absent if the figures are not from a run. */
    private final @Nullable Function<String, Judgement> withOther;

    /**
     * What is compared, and how strictly.
     *
     * @param against what it is compared with; empty for its baseline
     * @param metric its readable name; empty for a headline metric that is described as "faster" or "slower"
     * @param family the number of comparisons in the Bonferroni correction of the 5% error rate
     * @param anyTime whether the run could stop early on its results, which needs an anytime-valid interval
     */
    public record Terms(
            String variant,
            String against,
            String metric,
            boolean higherIsBetter,
            double margin,
            int family,
            boolean anyTime,
            @Nullable Absence absence) {
        static final Terms PLAIN = new Terms("The variant", "", "figures", true, 0.01, 1, false, null);

        Terms judgedBy(boolean higher, double otherMargin) {
            return new Terms(variant, against, metric, higher, otherMargin, family, anyTime, absence);
        }

        public Terms among(int comparisons) {
            return new Terms(variant, against, metric, higherIsBetter, margin, comparisons, anyTime, absence);
        }

        Terms overRuns(int comparisons, @Nullable Absence why) {
            return new Terms(variant, against, metric, higherIsBetter, margin, comparisons, false, why);
        }

        Terms against(String other) {
            return new Terms(variant, other, metric, higherIsBetter, margin, family, anyTime, absence);
        }
    }

    /** Why there is nothing to compare: a variant could not run, or was {@code tried} and every trial failed. */
    public record Absence(String reason, boolean tried) {}

    Judgement(Estimate estimate, Terms terms, Supplier<List<Diagnostic>> findDiagnostics) {
        this(estimate, terms, findDiagnostics, null);
    }

    private Judgement(
            Estimate estimate,
            Terms terms,
            Supplier<List<Diagnostic>> findDiagnostics,
            @Nullable Function<String, Judgement> withOther) {
        this.withOther = withOther;
        this.estimate = estimate;
        this.terms = terms;
        this.findDiagnostics = findDiagnostics;
    }

    public Judgement under(Terms other) {
        return new Judgement(estimate, other, this::diagnostics, withOther);
    }

    Judgement with(List<Diagnostic> more) {
        return new Judgement(
                estimate,
                terms,
                () -> Stream.concat(more.stream(), diagnostics().stream()).toList(),
                withOther);
    }

    Judgement inRun(Function<String, Judgement> compareWith) {
        return new Judgement(estimate, terms, this::diagnostics, compareWith);
    }

    public List<Diagnostic> diagnostics() {
        if (diagnostics == null) {
            diagnostics = terms.absence() != null ? List.of() : findDiagnostics.get();
        }
        return diagnostics;
    }

    /** The first thing that bears on the verdict so heavily. */
    public Optional<Concern> concern(Diagnostic.Severity severity) {
        return diagnostics().stream()
                .filter(one -> one.severity() == severity)
                .map(Diagnostic::concern)
                .min(Comparator.naturalOrder());
    }

    public Judgement against(String variant) {
        Require.that(
                withOther != null,
                "This comparison is not from a run, so it has no other variants. Use Compare on the other figures.");
        Judgement other = requireNonNull(withOther).apply(variant);
        return other.under(other.terms.judgedBy(terms.higherIsBetter(), terms.margin()));
    }

    public Judgement lowerIsBetter() {
        return under(terms.judgedBy(false, terms.margin()));
    }

    public Judgement margin(double fraction) {
        Require.fraction(fraction, "The margin");
        return under(terms.judgedBy(terms.higherIsBetter(), fraction));
    }

    public double ratio() {
        return Math.exp(estimate.mean());
    }

    public double low() {
        return low(1 - ALPHA);
    }

    public double high() {
        return high(1 - ALPHA);
    }

    public double low(double confidence) {
        return estimate.hasInterval() ? Math.exp(estimate.mean() - halfWidth(confidence)) : 0;
    }

    public double high(double confidence) {
        return estimate.hasInterval() ? Math.exp(estimate.mean() + halfWidth(confidence)) : Double.POSITIVE_INFINITY;
    }

    private double halfWidth(double confidence) {
        Require.fraction(confidence, "The confidence");
        double alpha = (1 - confidence) / terms.family();
        return terms.anyTime() ? estimate.radiusAtAnyTime(alpha) : estimate.radius(alpha);
    }

    /** What the comparison allows one to conclude. Its sentence, its colour and {@link #rulesOut} all follow this. */
    public Verdict verdict() {
        if (terms.absence() != null) {
            return Verdict.NOT_RUN;
        }
        if (concern(Diagnostic.Severity.INVALID).isPresent()) {
            return Verdict.INVALID;
        }
        if (concern(Diagnostic.Severity.UNKNOWN_NOISE).isPresent()) {
            return Verdict.INCONCLUSIVE;
        }
        if (isBounded() && low() >= 1 - terms.margin() && high() <= 1 + terms.margin()) {
            return Verdict.EQUIVALENT;
        }
        if (low() > 1 || high() < 1) {
            return (low() > 1) == terms.higherIsBetter() ? Verdict.FASTER : Verdict.SLOWER;
        }
        return Verdict.INCONCLUSIVE;
    }

    /** Whether its interval bounds the true effect. */
    public boolean isBounded() {
        return terms.absence() == null
                && diagnostics().stream().allMatch(one -> one.severity() == Diagnostic.Severity.NOTE);
    }

    public boolean rulesOut(double ratio) {
        return isBounded() && (ratio < low() || ratio > high());
    }

    public double pValue() {
        return estimate.pValue();
    }

    public double noise() {
        return estimate.deviation();
    }

    public Terms terms() {
        return terms;
    }

    public Estimate estimate() {
        return estimate;
    }

    public int roundsNeeded(double effect) {
        return estimate.roundsNeeded(Math.log1p(effect), ALPHA / terms.family());
    }

    /** Of figures that are from no run, with so many on the side that has fewer. */
    public static Judgement of(Estimate estimate, int count) {
        return new Judgement(
                estimate,
                Terms.PLAIN,
                () -> RoundChecks.ofEstimate(estimate, count, false).stream().toList());
    }
}
