package dev.benchbook.report;

import dev.benchbook.chart.ForestPlot;
import dev.benchbook.diagnostic.Diagnostic;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.inference.Judgement;
import dev.benchbook.model.run.Run;
import dev.benchbook.text.Units;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;

/** Internal. A comparison in words. */
public record ComparisonText(Judgement comparison) {
    /** An interval whose ends are further apart than this factor says nothing. */
    private static final int WIDEST = 1000;

    public String sentence() {
        Judgement.Terms terms = comparison.terms();
        Judgement.Absence absence = terms.absence();
        if (absence != null) {
            return terms.variant() + (absence.tried() ? " has no result. " : " was not run. ") + absence.reason();
        }
        return (terms.against().isEmpty() ? "" : "Against " + terms.against() + ", ") + terms.variant() + " "
                + finding();
    }

    private String finding() {
        String metric = comparison.terms().metric();
        String in = metric.isEmpty() ? "" : " in " + metric;
        return switch (comparison.verdict()) {
            case INVALID ->
                "cannot be judged, because "
                        + reason(Diagnostic.Severity.INVALID).orElseThrow()
                        + (Double.isFinite(comparison.ratio())
                                ? ". The figures alone give a change" + in + " of " + figures()
                                : "");
            case FASTER, SLOWER -> difference();
            case EQUIVALENT ->
                "is equivalent" + in + " to within "
                        + Units.figure(100 * comparison.terms().margin()) + "%: " + change();
            case INCONCLUSIVE, NOT_RUN -> "shows no clear difference" + in + doubt();
        };
    }

    private Optional<String> reason(Diagnostic.Severity severity) {
        return comparison.concern(severity).map(concern -> concern.reason);
    }

    /** Whether the interval says anything. */
    boolean hasInterval() {
        return comparison.high() < WIDEST * comparison.low()
                && comparison.concern(Diagnostic.Severity.UNKNOWN_NOISE).isEmpty();
    }

    private String figures() {
        return hasInterval() ? change() : signed(comparison.ratio()) + "%";
    }

    private String doubt() {
        if (!hasInterval()) {
            // With several comparisons, an interval that holds at every look takes more rounds to exist at all.
            String otherwise = comparison.terms().anyTime() && Double.isInfinite(comparison.high())
                    ? "there were too few rounds for so many comparisons"
                    : "its figures scatter too much";
            return ", because " + reason(Diagnostic.Severity.UNKNOWN_NOISE).orElse(otherwise);
        }
        return reason(Diagnostic.Severity.DILUTING)
                .map(why -> ": " + change() + ". The true effect may be larger, because " + why)
                .orElseGet(() -> ": " + change()
                        + (largestFactor() > 2
                                ? ". That is too wide to rule much out"
                                : ". That rules out a change of more than " + bound()));
    }

    /** The largest effect that the interval allows, in either direction. */
    String bound() {
        double factor = largestFactor();
        return factor > 2
                ? "a factor of " + ForestPlot.times(factor)
                : percent(Math.max(comparison.high() - 1, 1 - comparison.low())) + "%";
    }

    double largestFactor() {
        return Math.max(comparison.high(), 1 / comparison.low());
    }

    private String difference() {
        double ratio = comparison.ratio();
        double low = comparison.low();
        double high = comparison.high();
        if (ratio > ForestPlot.FAR) {
            return inWords(ForestPlot.times(ratio) + " times", "is %s as fast", "higher", "as much") + ", 95% interval "
                    + ForestPlot.times(low) + " to " + ForestPlot.times(high);
        }
        if (isFar(ratio)) {
            return inWords(ForestPlot.times(1 / ratio) + " times", "is %s slower", "lower", "less") + ", 95% interval "
                    + ForestPlot.times(1 / high) + " to " + ForestPlot.times(1 / low);
        }
        return ratio > 1
                ? inWords(percent(ratio - 1) + "%", "is %s faster", "higher", "more") + ", "
                        + interval(percent(low - 1), percent(high - 1))
                : inWords(percent(1 - ratio) + "%", "is slower, with %s less throughput", "lower", "less") + ", "
                        + interval(percent(1 - high), percent(1 - low));
    }

    private String inWords(String amount, String ofSpeed, String ofLevel, String ofTime) {
        String metric = comparison.terms().metric();
        if (metric.isEmpty()) {
            return comparison.terms().higherIsBetter() ? ofSpeed.formatted(amount) : "is " + amount + " " + ofLevel;
        }
        return metric.endsWith("time") || metric.startsWith("time per")
                ? "takes " + amount + " " + ofTime + " " + metric
                : "has " + amount + " " + ofLevel + " " + metric;
    }

    /** The difference and its interval, with signs. */
    String change() {
        return signed(comparison.ratio()) + "%, "
                + (Double.isFinite(comparison.high())
                        ? interval(signed(comparison.low()), signed(comparison.high()))
                        : "no interval");
    }

    /** For a table, such as "+3.0% (+1.0 to +5.1)", or if {@code far} as a factor. Empty if there is no figure. */
    public static String cell(double ratio, double low, double high, boolean far) {
        if (!Double.isFinite(ratio)) {
            return "";
        }
        DoubleFunction<String> text = value -> far ? ForestPlot.times(value) : signed(value, high - low);
        return text.apply(ratio)
                + (far ? "×" : "%")
                + (Double.isFinite(high) ? " (" + text.apply(low) + " to " + text.apply(high) + ")" : "");
    }

    public static boolean isFar(double ratio) {
        return ratio > ForestPlot.FAR || ratio < 1.0 / ForestPlot.FAR;
    }

    /** The verdict in a word or two. */
    String word() {
        Judgement.Absence absence = comparison.terms().absence();
        if (absence != null) {
            return absence.tried() ? "no result" : "not run";
        }

        return switch (comparison.verdict()) {
            case FASTER -> "better";
            case SLOWER -> "worse";
            case EQUIVALENT -> "equivalent";
            case INVALID -> "invalid";
            case INCONCLUSIVE, NOT_RUN -> "inconclusive";
        };
    }

    private static String interval(String from, String to) {
        return "95% interval " + from + " to " + to + "%";
    }

    private String signed(double ratio) {
        return signed(ratio, comparison.high() - comparison.low());
    }

    private static String signed(double ratio, double width) {
        return (ratio < 1 ? "−" : "+") + percent(Math.abs(ratio - 1), width);
    }

    private String percent(double fraction) {
        return percent(fraction, comparison.high() - comparison.low());
    }

    private static String percent(double fraction, double width) {
        return Units.format(Math.abs(fraction) >= 1e6 ? "%.0e" : width < 0.004 ? "%.2f" : "%.1f", 100 * fraction);
    }

    /** Why it is invalid, each with its remedy. */
    public List<String> problems() {
        return DiagnosticText.sentences(comparison.diagnostics().stream()
                .filter(one -> one.severity() == Diagnostic.Severity.INVALID)
                .toList());
    }

    /** Its problems and notes, or why it was not run. */
    public List<String> warnings() {
        Judgement.Absence absence = comparison.terms().absence();
        return absence != null ? List.of(absence.reason()) : DiagnosticText.sentences(comparison.diagnostics());
    }

    /** A short label for each kind of warning; empty if there is none. */
    public String caveat() {
        return String.join("; ", DiagnosticText.labels(comparison.diagnostics()));
    }

    public String withCaveat() {
        return sentence() + (caveat().isEmpty() ? "" : " (warning: " + caveat() + ")");
    }

    /** The sentences of up to three comparisons that have an interval, for a run in progress. */
    public static List<String> soFar(Run run) {
        return new Comparisons(run)
                .all().stream()
                        .filter(comparison -> Double.isFinite(comparison.high()))
                        .limit(3)
                        .map(comparison -> new ComparisonText(comparison).sentence())
                        .toList();
    }
}
