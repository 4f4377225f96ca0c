package dev.benchbook.report;

import dev.benchbook.chart.ForestPlot;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.inference.Judgement;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Run;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Internal. What two runs found, and all that differs between them. */
public record RunPair(Run here, Run there) {

    public String axis() {
        return "difference (%) in "
                + (RunFacts.metric(here).equals(RunFacts.metric(there))
                        ? RunFacts.metric(here)
                        : "each run's own metric: there " + RunFacts.metric(there) + "; here " + RunFacts.metric(here));
    }

    /** In the order of the definitions, with a variant's two results together. */
    public List<ForestPlot.Line> lines() {
        Map<String, List<ForestPlot.Line>> byVariant = new LinkedHashMap<>();
        addLines(byVariant, there, "there");
        addLines(byVariant, here, "here");
        return byVariant.values().stream().flatMap(List::stream).toList();
    }

    private static void addLines(Map<String, List<ForestPlot.Line>> byVariant, Run run, String source) {
        Comparisons comparisons = new Comparisons(run);
        for (Variant variant : comparisons.compared()) {
            Judgement found = comparisons.of(variant.name(), null);
            byVariant
                    .computeIfAbsent(variant.name(), _ -> new ArrayList<>())
                    .add(new ForestPlot.Line(
                            variant.name(),
                            source,
                            found.ratio(),
                            found.low(),
                            found.high(),
                            List.of(),
                            new ComparisonText(found).caveat()));
        }
    }

    /** Rows of a name, its value there and its value here. */
    public List<List<String>> differences() {
        List<Map<String, String>> conditions = RunFacts.conditions(List.of(there, here));
        List<Map<String, String>> figures = List.of(RunFacts.figures(there), RunFacts.figures(here));
        List<List<String>> rows = rows(RunFacts.differing(conditions), conditions);
        return Stream.of(
                        rows.isEmpty()
                                ? List.of(List.of("Machine, server, load and schedule", "the same", "the same"))
                                : rows,
                        rows(
                                figures.stream()
                                        .flatMap(one -> one.keySet().stream())
                                        .distinct(),
                                figures))
                .flatMap(List::stream)
                .toList();
    }

    private static List<List<String>> rows(Stream<String> names, List<Map<String, String>> facts) {
        return names.map(name -> List.of(
                        name,
                        facts.getFirst().getOrDefault(name, RunFacts.ABSENT),
                        facts.getLast().getOrDefault(name, RunFacts.ABSENT)))
                .toList();
    }
}
