package dev.benchbook.publication;

import static java.util.Objects.requireNonNull;

import dev.benchbook.analysis.Verdict;
import dev.benchbook.diagnostic.Diagnostic;
import dev.benchbook.diagnostic.RoundChecks;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.inference.Judgement;
import dev.benchbook.inference.VariantPairs;
import dev.benchbook.model.run.Run;
import dev.benchbook.report.ComparisonText;
import dev.benchbook.report.DiagnosticText;
import dev.benchbook.stats.Estimate;
import dev.benchbook.text.Units;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.statistics.distribution.ChiSquaredDistribution;
import org.jspecify.annotations.Nullable;

/**
 * Internal. A claim beside what a rerun measured. The figure is NaN, and its interval unbounded, where there is none.
 *
 * @param source the publication's short name
 * @param run absent if its experiment has not been run
 */
public record Finding(
        String source, Claim claim, @Nullable Run run, Interval measured, Outcome outcome, List<String> labels) {
    public enum Status {
        CONFIRMED,
        RULED_OUT,
        OPEN;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    public record Outcome(Status status, String reason) {}

    public record Interval(double figure, double low, double high) {
        static final Interval NONE = new Interval(Double.NaN, 0, Double.POSITIVE_INFINITY);
    }

    /** {@code pairs} is the number of claims that compare two variants of their own choice, which were named before the run. */
    public static Finding of(String source, Claim claim, @Nullable Run run, int pairs) {
        if (run == null
                || !Stream.concat(Stream.of(claim.variant()), Stream.ofNullable(claim.against()))
                        .allMatch(name -> has(run, name))) {
            return new Finding(source, claim, run, Interval.NONE, open("it has not been run"), List.of());
        }
        Comparisons comparisons = new Comparisons(run);
        if (claim.kind() == Claim.Kind.VARIATION) {
            double[] figures = Comparisons.array(comparisons.byRound(
                    claim.variant(), comparisons.metric(null).name()));
            Interval variation = variationOf(figures);
            return new Finding(
                    source,
                    claim,
                    run,
                    variation,
                    figures.length < RoundChecks.FEW
                            ? open("there were too few rounds")
                            : claim.judge(variation.low(), variation.high()),
                    DiagnosticText.labels(
                            comparisons.diagnostics().of(run.definition().variant(claim.variant()))));
        }
        Judgement found = claim.against() == null
                ? comparisons.of(claim.variant(), null)
                : new VariantPairs(run).compare(claim.variant(), claim.against(), null);
        Judgement comparison =
                claim.against() == null ? found : found.under(found.terms().among(pairs));
        return new Finding(
                source,
                claim,
                run,
                new Interval(comparison.ratio(), comparison.low(), comparison.high()),
                judge(claim, comparison),
                DiagnosticText.labels(comparison.diagnostics()));
    }

    private static boolean has(Run run, String name) {
        return run.definition().variants().stream()
                .anyMatch(variant -> variant.name().equals(name));
    }

    private static Outcome open(String reason) {
        return new Outcome(Status.OPEN, reason);
    }

    /** A diluted effect can show that there is one, but not that there is none or only a small one. */
    private static Outcome judge(Claim claim, Judgement comparison) {
        if (comparison.verdict() == Verdict.NOT_RUN) {
            return open(
                    requireNonNull(comparison.terms().absence()).tried()
                            ? "its trials failed"
                            : "the rerun's machine could not measure it");
        }
        Outcome byInterval = claim.judge(comparison.low(), comparison.high());
        boolean showsEffect =
                byInterval.status() == (claim.kind() == Claim.Kind.EFFECT ? Status.CONFIRMED : Status.RULED_OUT);
        return comparison
                .concern(Diagnostic.Severity.INVALID)
                .or(() -> comparison.concern(Diagnostic.Severity.UNKNOWN_NOISE))
                .or(() -> comparison.concern(Diagnostic.Severity.DILUTING).filter(_ -> !showsEffect))
                .map(concern -> open(concern.reason))
                .orElse(byInterval);
    }

    /** How the rerun's load is smaller than the published one, if it is. */
    public String shortfall() {
        return run == null || !has(run, claim.variant()) || !Double.isFinite(measured.figure())
                ? ""
                : claim.shortfall(run.definition().variant(claim.variant()).workload());
    }

    /** Such as "ruled out at this size". */
    public String headline() {
        return outcome.status() + (shortfall().isEmpty() ? "" : " at this size");
    }

    /** Why, and at which size. */
    public String reason() {
        return outcome.reason() + (shortfall().isEmpty() ? "" : " (" + shortfall() + ")");
    }

    public String warnings() {
        return String.join("; ", labels);
    }

    /** Such as "+3.0% (+1.0 to +5.1)". */
    public String measuredText() {
        if (claim.kind() != Claim.Kind.VARIATION || !Double.isFinite(measured.figure())) {
            return ComparisonText.cell(
                    measured.figure(), measured.low(), measured.high(), ComparisonText.isFar(measured.figure()));
        }
        return Units.format(
                "%.1f%% (%.1f to %.1f)", 100 * measured.figure(), 100 * measured.low(), 100 * measured.high());
    }

    @Override
    public String toString() {
        return claim.label() + ": the published result, " + claim.stated() + ", is " + headline() + " in the rerun, as "
                + reason() + "." + (measuredText().isEmpty() ? "" : " Measured: " + measuredText() + ".");
    }

    /** The standard deviation over the mean, with its 95% interval for normal noise. */
    public static Interval variationOf(double[] figures) {
        if (figures.length < 2) {
            return Interval.NONE;
        }
        Estimate estimate = Estimate.of(figures);
        double variation = estimate.deviation() / estimate.mean();
        ChiSquaredDistribution squares = ChiSquaredDistribution.of(estimate.freedom());
        return new Interval(
                variation,
                variation * Math.sqrt(estimate.freedom() / squares.inverseSurvivalProbability(0.025)),
                variation * Math.sqrt(estimate.freedom() / squares.inverseCumulativeProbability(0.025)));
    }
}
