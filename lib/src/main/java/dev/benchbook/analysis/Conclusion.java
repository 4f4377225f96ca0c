package dev.benchbook.analysis;

import static java.util.stream.Collectors.joining;

import dev.benchbook.display.Bundle;
import dev.benchbook.display.Template;
import dev.benchbook.publication.Finding;
import dev.benchbook.report.ComparisonText;
import dev.benchbook.report.DiagnosticText;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Internal. A notebook's conclusion. The comparisons' warnings are named once, at the end. */
public final class Conclusion {
    private Conclusion() {}

    /** A paragraph for each part, and for each element of a part that is a list. */
    public static Bundle of(List<?> parts) {
        List<?> all = parts.stream()
                .<Object>flatMap(part -> part instanceof List<?> list ? list.stream() : Stream.of(part))
                .toList();
        List<String> caveats =
                all.stream().flatMap(part -> labels(part).stream()).distinct().toList();
        Set<String> paragraphs = new LinkedHashSet<>(); // a variant that was not run says the same for every metric
        for (Object part : all) {
            String text = part instanceof Comparison comparison
                    ? new ComparisonText(comparison.judgement).sentence()
                    : String.valueOf(part);
            if (!text.isEmpty()) {
                paragraphs.add(text
                        + (text.matches("(?s).*[.?!:]") ? "" : ".")
                        + (labels(part).isEmpty()
                                ? ""
                                : " "
                                        + labels(part).stream()
                                                .map(label -> caveats.indexOf(label) + 1)
                                                .sorted()
                                                .toList()));
            }
        }
        List<String> notes = caveats.stream()
                .map(caveat -> "[" + (caveats.indexOf(caveat) + 1) + "] Warning: " + caveat + ".")
                .toList();
        return Bundle.html(
                Template.fill("conclusion", Map.of("sentences", paragraphs, "notes", notes)),
                Stream.concat(paragraphs.stream(), notes.stream()).collect(joining("\n")));
    }

    private static List<String> labels(Object part) {
        return switch (part) {
            case Comparison comparison -> DiagnosticText.labels(comparison.judgement.diagnostics());
            case Finding finding -> finding.labels();
            default -> List.of();
        };
    }
}
