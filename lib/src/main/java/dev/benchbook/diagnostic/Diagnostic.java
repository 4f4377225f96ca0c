package dev.benchbook.diagnostic;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Something that bears on a result, with its figures. {@code DiagnosticText} puts it in words.
 *
 * @param variant absent if it concerns the whole run or comparison
 * @param figures one for each place in the concern's text. Without any, the detail of a concern that has such places is its whole text, as
 *     an earlier format stored it
 * @param share in how many of the variant's trials it was seen; absent unless it is about single trials
 */
public record Diagnostic(
        Concern concern,
        Severity severity,
        @Nullable String variant,
        List<Range> figures,
        String detail,
        @Nullable Share share) {
    /** What it does to a verdict, from the most to the least. */
    public enum Severity {
        /** The comparison does not answer the question. */
        INVALID,
        /** The noise is unknown, so the comparison is inconclusive and rules nothing out. */
        UNKNOWN_NOISE,
        /** The true effect may be larger than the one measured, so nothing is equivalent or ruled out. */
        DILUTING,
        /** It cannot change the conclusion. */
        NOTE
    }

    public record Range(double least, double most) {
        Range and(Range other) {
            return new Range(Math.min(least, other.least), Math.max(most, other.most));
        }
    }

    public record Share(int trials, int of) {}

    /** A note on the whole run. */
    public static Diagnostic of(Concern concern, double... figures) {
        return new Diagnostic(
                concern,
                Severity.NOTE,
                null,
                Arrays.stream(figures)
                        .mapToObj(figure -> new Range(figure, figure))
                        .toList(),
                "",
                null);
    }

    public Diagnostic about(@Nullable String name) {
        return new Diagnostic(concern, severity, name, figures, detail, share);
    }

    public Diagnostic with(String otherDetail) {
        return new Diagnostic(concern, severity, variant, figures, otherDetail, share);
    }

    public Diagnostic as(Severity other) {
        return new Diagnostic(concern, other, variant, figures, detail, share);
    }

    public Diagnostic invalid() {
        return as(Severity.INVALID);
    }

    Diagnostic in(@Nullable Share trials) {
        return new Diagnostic(concern, severity, variant, figures, detail, trials);
    }

    /** With figures that span those of another of its kind too. */
    public Diagnostic spanning(Diagnostic other) {
        return new Diagnostic(
                concern,
                severity,
                variant,
                IntStream.range(0, figures.size())
                        .mapToObj(i -> figures.get(i).and(other.figures.get(i)))
                        .toList(),
                detail,
                share);
    }
}
