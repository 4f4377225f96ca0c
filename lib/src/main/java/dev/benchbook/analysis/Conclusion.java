package dev.benchbook.analysis;

import static java.util.stream.Collectors.joining;

import dev.benchbook.display.Answers;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.Template;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.model.run.Run;
import dev.benchbook.publication.Finding;
import dev.benchbook.report.ComparisonText;
import dev.benchbook.report.DiagnosticText;
import dev.benchbook.report.Headline;
import dev.benchbook.report.Provenance;
import dev.benchbook.report.RunSummary;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Internal. A notebook's conclusion, under when and on what it was measured. The comparisons' warnings are named once, at the end. */
public record Conclusion(List<?> parts) implements Answers.Answer {
    /** A paragraph for each part, for each element of a part that is a list, and for each comparison of a part that is results. */
    public static Conclusion of(List<?> parts) {
        return new Conclusion(parts.stream()
                .<Object>flatMap(part -> switch (part) {
                    case List<?> list -> of(list).parts().stream();
                    case Across across -> across.comparisons().stream();
                    case Results results ->
                        new Comparisons(results.run()).suites().stream().map(results::compare);
                    default -> Stream.of(part);
                })
                .toList());
    }

    /** Marks the answers on display that these results have overtaken. */
    public static Results overtaking(Results results) {
        Run run = results.run();
        Answers.outdate(
                run,
                () -> Headline.render(
                        Stream.concat(
                                        Stream.of(new Headline(
                                                "Out of date: \"" + results.name() + "\" now has other results.",
                                                Headline.AMBER,
                                                true)),
                                        RunSummary.headlines(run).stream()
                                                .map(line -> new Headline(line.text(), line.colour(), false)))
                                .toList(),
                        Provenance.of(List.of(run)) + " To renew the answer below, run the cell that made it.",
                        List.of()));
        return results;
    }

    @Override
    public List<Run> runs() {
        return parts.stream()
                .flatMap(part -> switch (part) {
                    case Comparison comparison -> comparison.runs.stream();
                    case Finding finding -> Stream.ofNullable(finding.run());
                    default -> Stream.<Run>empty();
                })
                .toList();
    }

    @Override
    public String toString() {
        return render().getFirst().text();
    }

    @Override
    public List<Bundle> render() {
        List<String> caveats =
                parts.stream().flatMap(part -> labels(part).stream()).distinct().toList();
        Set<String> paragraphs = new LinkedHashSet<>(); // a variant that was not run says the same for every metric
        boolean named = mixesExperiments();
        for (Object part : parts) {
            String text = part instanceof Comparison comparison ? sentence(comparison, named) : String.valueOf(part);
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
        List<String> measured = runs().isEmpty()
                ? List.of()
                : List.of(Provenance.of(runs()) + " Another machine may answer otherwise.");
        return List.of(Bundle.html(
                Template.fill("conclusion", Map.of("measured", measured, "sentences", paragraphs, "notes", notes)),
                Stream.of(measured, paragraphs, notes)
                        .flatMap(Collection::stream)
                        .collect(joining("\n"))));
    }

    private boolean mixesExperiments() {
        return parts.stream()
                        .flatMap(part -> part instanceof Comparison comparison
                                ? Stream.of(experiment(comparison))
                                : Stream.empty())
                        .distinct()
                        .count()
                > 1;
    }

    /** If {@code named}, it begins with the name of the comparison's experiment. */
    private static String sentence(Comparison comparison, boolean named) {
        String name = named ? experiment(comparison) : "";
        return (name.isEmpty() ? "" : name + ": ") + new ComparisonText(comparison.judgement).sentence();
    }

    private static String experiment(Comparison comparison) {
        return comparison.runs.stream()
                .map(run -> run.definition().name())
                .distinct()
                .collect(joining(", "));
    }

    private static List<String> labels(Object part) {
        return switch (part) {
            case Comparison comparison -> DiagnosticText.labels(comparison.judgement.diagnostics());
            case Finding finding -> finding.labels();
            default -> List.of();
        };
    }
}
