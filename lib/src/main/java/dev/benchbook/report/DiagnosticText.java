package dev.benchbook.report;

import static java.util.stream.Collectors.joining;

import dev.benchbook.diagnostic.Diagnostic;
import dev.benchbook.text.Units;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Internal. Diagnostics in words. Those that differ only in their variants and figures are said once, and no variant is given another's figures. */
public final class DiagnosticText {
    private static final int MOST_NAMED = 4;
    private static final Pattern PLACE = Pattern.compile("\\{([+\\d]?)}(%?)");

    private DiagnosticText() {}

    /** A few words for each kind. */
    public static List<String> labels(List<Diagnostic> diagnostics) {
        return diagnostics.stream()
                .sorted(Comparator.comparing(Diagnostic::severity))
                .map(one -> one.concern().label)
                .distinct()
                .toList();
    }

    /** The gravest come first. */
    static List<String> sentences(List<Diagnostic> diagnostics) {
        return diagnostics.stream()
                .sorted(Comparator.comparing(Diagnostic::severity))
                .map(one -> one.as(Diagnostic.Severity.NOTE))
                .distinct()
                .collect(Collectors.groupingBy(
                        one -> List.of(
                                one.concern(),
                                one.detail(),
                                one.variant() == null
                                        ? one.figures()
                                        : one.figures().size()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .map(DiagnosticText::together)
                .toList();
    }

    private static String together(List<Diagnostic> alike) {
        Diagnostic first = alike.getFirst();
        String body = body(alike.stream().reduce(Diagnostic::spanning).orElseThrow());
        if (alike.size() == 1) {
            return (first.variant() == null ? "" : first.variant() + ": ") + body + share(first, " (%s)");
        }
        if (alike.size() > MOST_NAMED) {
            return body + " (" + alike.size() + " variants)";
        }
        List<Integer> differing = IntStream.range(0, first.figures().size())
                .filter(i -> alike.stream()
                                .map(one -> figures(one).get(i))
                                .distinct()
                                .count()
                        > 1)
                .boxed()
                .toList();
        if (differing.isEmpty()) {
            return alike.stream()
                            .map(one -> one.variant() + share(one, " (%s)"))
                            .collect(joining("; ")) + ": " + body;
        }
        return body
                + alike.stream()
                        .map(one -> one.variant() + ": "
                                + differing.stream().map(figures(one)::get).collect(joining(" and "))
                                + share(one, " in %s"))
                        .collect(joining("; ", " (", ")"));
    }

    private static String share(Diagnostic diagnostic, String pattern) {
        Diagnostic.Share share = diagnostic.share();
        return share == null || share.of() == 1
                ? ""
                : pattern.formatted(share.trials() + " of " + share.of() + " trials");
    }

    private static String body(Diagnostic diagnostic) {
        if (diagnostic.figures().size() < places(diagnostic).size()) {
            return diagnostic.detail();
        }
        Iterator<String> figures = figures(diagnostic).iterator();
        return PLACE.matcher(diagnostic.concern().text)
                .replaceAll(place ->
                        Matcher.quoteReplacement(place.group(1).isEmpty() ? diagnostic.detail() : figures.next()));
    }

    private static List<MatchResult> places(Diagnostic diagnostic) {
        return PLACE.matcher(diagnostic.concern().text)
                .results()
                .filter(place -> !place.group(1).isEmpty())
                .toList();
    }

    /** Such as "9.0 to 37.0%". */
    private static List<String> figures(Diagnostic diagnostic) {
        List<MatchResult> places = places(diagnostic);
        return IntStream.range(0, places.size())
                .mapToObj(i -> {
                    String form = places.get(i).group(1).equals("+")
                            ? "%+.0f"
                            : "%." + places.get(i).group(1) + "f";
                    Diagnostic.Range range = diagnostic.figures().get(i);
                    return Stream.of(range.least(), range.most())
                                    .map(figure -> Units.format(form, figure).replace('-', '−'))
                                    .distinct()
                                    .collect(joining(" to "))
                            + places.get(i).group(2);
                })
                .toList();
    }
}
