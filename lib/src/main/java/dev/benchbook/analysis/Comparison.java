package dev.benchbook.analysis;

import static java.util.Objects.requireNonNull;

import dev.benchbook.display.Bundle;
import dev.benchbook.display.Displayable;
import dev.benchbook.failure.Require;
import dev.benchbook.stats.Estimate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A variant against its baseline: a ratio, its 95% interval and a verdict. */
public final class Comparison implements Displayable {
    private static final double ALPHA = 0.05;

    private final Estimate estimate;
    private final Terms terms;

    /** Worked out when first needed, as an interval needs none. */
    private final Supplier<List<Diagnostic>> findDiagnostics;

    private @Nullable List<Diagnostic> diagnostics;

    /** Compares the same variant with another of its run. Absent if the figures are not from a run. */
    private final @Nullable Function<String, Comparison> withOther;

    /**
     * What is compared, and how strictly.
     *
     * @param against what it is compared with; empty for its baseline
     * @param metric its readable name; empty for a headline metric that is described as "faster" or "slower"
     * @param family the number of comparisons in the Bonferroni correction of the 5% error rate
     * @param anyTime whether the run could stop early on its results, which needs an anytime-valid interval
     */
    record Terms(
            String variant,
            String against,
            String metric,
            boolean higherIsBetter,
            double margin,
            int family,
            boolean anyTime,
            @Nullable Absence absence) {
        static final Terms PLAIN = new Terms("The variant", "", "", true, 0.01, 1, false, null);

        Terms judgedBy(boolean higher, double otherMargin) {
            return new Terms(variant, against, metric, higher, otherMargin, family, anyTime, absence);
        }

        Terms among(int comparisons) {
            return new Terms(variant, against, metric, higherIsBetter, margin, comparisons, anyTime, absence);
        }

        Terms against(String other) {
            return new Terms(variant, other, metric, higherIsBetter, margin, family, anyTime, absence);
        }
    }

    /** Why there is nothing to compare: a variant could not run, or was {@code tried} and every trial failed. */
    record Absence(String reason, boolean tried) {}

    Comparison(Estimate estimate, Terms terms, Supplier<List<Diagnostic>> findDiagnostics) {
        this(estimate, terms, findDiagnostics, null);
    }

    private Comparison(
            Estimate estimate,
            Terms terms,
            Supplier<List<Diagnostic>> findDiagnostics,
            @Nullable Function<String, Comparison> withOther) {
        this.withOther = withOther;
        this.estimate = estimate;
        this.terms = terms;
        this.findDiagnostics = findDiagnostics;
    }

    Comparison under(Terms other) {
        return new Comparison(estimate, other, this::diagnostics, withOther);
    }

    Comparison with(List<Diagnostic> more) {
        return new Comparison(
                estimate,
                terms,
                () -> Stream.concat(more.stream(), diagnostics().stream()).toList(),
                withOther);
    }

    Comparison inRun(Function<String, Comparison> compareWith) {
        return new Comparison(estimate, terms, this::diagnostics, compareWith);
    }

    List<Diagnostic> diagnostics() {
        if (diagnostics == null) {
            diagnostics = terms.absence() != null ? List.of() : findDiagnostics.get();
        }
        return diagnostics;
    }

    /** The first thing that bears on the verdict so heavily. */
    Optional<Concern> concern(Diagnostic.Severity severity) {
        return diagnostics().stream()
                .filter(one -> one.severity() == severity)
                .map(Diagnostic::concern)
                .min(Comparator.naturalOrder());
    }

    /**
     * The same variant against any other of its run, on the same metric. Its interval is widened to hold for all pairs, so
     * the pair may be chosen after seeing the results. Against its own baseline it is the usual comparison.
     */
    public Comparison against(String variant) {
        Require.that(
                withOther != null,
                "This comparison is not from a run, so it has no other variants. Use Compare on the other figures.");
        Comparison other = requireNonNull(withOther).apply(variant);
        return other.under(other.terms.judgedBy(terms.higherIsBetter(), terms.margin()));
    }

    /** The same comparison, for figures where lower is better, such as latencies. */
    public Comparison lowerIsBetter() {
        return under(terms.judgedBy(false, terms.margin()));
    }

    /** The same figures with another equivalence margin, such as 0.02 for 2%. It is 1% unless set. */
    public Comparison margin(double fraction) {
        Require.fraction(fraction, "The margin");
        return under(terms.judgedBy(terms.higherIsBetter(), fraction));
    }

    /** The ratio of variant to baseline, as a geometric mean. NaN if it cannot be computed. */
    public double ratio() {
        return Math.exp(estimate.mean());
    }

    /** The lower end of the ratio's 95% interval; 0 if the figures give no bound. */
    public double low() {
        return low(1 - ALPHA);
    }

    /** The upper end of the ratio's 95% interval; infinite if the figures give no bound. */
    public double high() {
        return high(1 - ALPHA);
    }

    /** The lower end at another confidence, such as 0.99. */
    public double low(double confidence) {
        return estimate.hasInterval() ? Math.exp(estimate.mean() - halfWidth(confidence)) : 0;
    }

    /** The upper end at another confidence, such as 0.99. */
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
    boolean isBounded() {
        return terms.absence() == null
                && diagnostics().stream().allMatch(one -> one.severity() == Diagnostic.Severity.NOTE);
    }

    /** Whether the interval excludes this ratio. Never if the comparison is invalid, or if something dilutes the effect, such as a client that is the bottleneck. */
    public boolean rulesOut(double ratio) {
        return isBounded() && (ratio < low() || ratio > high());
    }

    /** The t test's two-sided p-value, with no correction for other comparisons or for stopping early. */
    public double pValue() {
        return estimate.pValue();
    }

    /** The standard deviation of one round's log ratio; 0.015 is about 1.5%. */
    public double noise() {
        return estimate.deviation();
    }

    /**
     * The number of rounds needed to detect a true effect of this size, such as 0.02 for 2%, with 80% power at the
     * observed {@link #noise}.
     */
    public int roundsNeeded(double effect) {
        Require.that(
                effect > -1 && effect != 0 && Double.isFinite(effect),
                "The effect is " + effect + ". Give a fraction, such as 0.02 for 2%.");
        Require.that(
                estimate.hasInterval(),
                "The noise is unknown, so the rounds cannot be worked out. " + String.join(" ", warnings()));
        return estimate.roundsNeeded(Math.log1p(effect), ALPHA / terms.family());
    }

    /** Why the verdict is {@link Verdict#INVALID}, each with its remedy. Empty for any other verdict. */
    public List<String> problems() {
        return DiagnosticText.sentences(diagnostics().stream()
                .filter(one -> one.severity() == Diagnostic.Severity.INVALID)
                .toList());
    }

    /** Its {@link #problems}, and then all else that a reader should know. For a variant that was not run, the reason and the remedy. */
    public List<String> warnings() {
        return terms.absence() != null ? List.of(terms.absence().reason()) : DiagnosticText.sentences(diagnostics());
    }

    Terms terms() {
        return terms;
    }

    /** A short label for each kind of warning; empty if there is none. */
    String caveat() {
        return String.join("; ", DiagnosticText.labels(diagnostics()));
    }

    /** The verdict as a sentence, followed by a short label for each kind of warning. */
    @Override
    public String toString() {
        return sentence() + (caveat().isEmpty() ? "" : " (warning: " + caveat() + ")");
    }

    /** The verdict without warning labels, for output that shows the warnings separately. */
    String sentence() {
        return new ComparisonText(this).sentence();
    }

    @Override
    public List<Bundle> render() {
        return Headline.render(List.of(Headline.of(this)), "", Caveat.of(diagnostics()))
                .render();
    }
}
