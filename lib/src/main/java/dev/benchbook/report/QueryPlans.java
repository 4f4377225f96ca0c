package dev.benchbook.report;

import static java.util.stream.Collectors.joining;

import dev.benchbook.diagnostic.PlanChanges;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.Displayable;
import dev.benchbook.display.Template;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.QueryPlan;
import dev.benchbook.model.run.Run;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Internal. The plans of a run's queries, with the lines marked in which a variant's differs from its baseline's. */
public record QueryPlans(Run run) implements Displayable {

    public String of(String variant) {
        String name = run.definition().variant(variant).name();
        return PlanChanges.all(run, name).stream()
                .findFirst()
                .map(QueryPlan::text)
                .orElseThrow(
                        () -> new BenchbookException(
                                "\"" + name
                                        + "\" has no plan. Only Queries record one, for a statement that EXPLAIN takes, in a trial that was run."));
    }

    public boolean isEmpty() {
        return sections(false).isEmpty();
    }

    private record Line(String text, boolean changed) {}

    private record Tree(String title, List<Line> lines) {}

    private record Section(String title, List<Tree> trees) {}

    private List<Section> sections(boolean changedOnly) {
        List<Section> sections = new ArrayList<>();
        for (Variant baseline : run.definition().variants()) {
            if (baseline.reference() != null
                    || PlanChanges.all(run, baseline.name()).isEmpty()) {
                continue;
            }
            List<String> own = PlanChanges.baselineLines(run, baseline);
            List<Tree> trees = new ArrayList<>();
            Set<String> kept = new HashSet<>(stripped(own));
            for (Variant variant : run.definition().variants()) {
                PlanChanges.changed(run, variant)
                        .filter(_ -> variant.block().equals(baseline.name()))
                        .map(QueryPlan::lines)
                        .ifPresent(lines -> {
                            trees.add(tree(variant, lines, stripped(own)));
                            kept.retainAll(stripped(lines));
                        });
            }
            String title =
                    baseline.levels().stream().skip(1).map(Variant.Level::label).collect(joining(", "))
                            + (trees.isEmpty() ? ": one plan in every variant" : ": the plan changes");
            if (!changedOnly || !trees.isEmpty()) {
                trees.addFirst(
                        trees.isEmpty() ? new Tree("", tree(baseline, own, kept).lines()) : tree(baseline, own, kept));
                sections.add(new Section(title, trees));
            }
        }
        return sections;
    }

    private static String stripped(String line) {
        return line.replaceFirst("^\\s*(->)?\\s*", "");
    }

    private static List<String> stripped(List<String> lines) {
        return lines.stream().map(QueryPlans::stripped).toList();
    }

    private static Tree tree(Variant variant, List<String> lines, Collection<String> common) {
        return new Tree(
                variant.levels().getFirst().label(),
                lines.stream()
                        .map(line -> new Line(line, !common.contains(stripped(line))))
                        .toList());
    }

    String html() {
        return Template.fill(
                "plans",
                Map.of(
                        "sections",
                        sections(false).stream()
                                .map(section -> Map.of(
                                        "title",
                                        section.title(),
                                        "trees",
                                        section.trees().stream()
                                                .map(tree -> Map.of(
                                                        "name",
                                                        tree.title(),
                                                        "lines",
                                                        tree.lines().stream()
                                                                .map(line -> Map.of(
                                                                        "text", line.text(), "changed", line.changed()))
                                                                .toList()))
                                                .toList()))
                                .toList()));
    }

    /** A star marks a line that the other plan does not have. */
    String text(boolean changedOnly) {
        return sections(changedOnly).stream()
                .map(section -> section.title()
                        + section.trees().stream()
                                .map(tree -> (tree.title().isEmpty() ? "" : "\n  " + tree.title() + ":")
                                        + tree.lines().stream()
                                                .map(line -> (line.changed() ? "\n  * " : "\n    ") + line.text())
                                                .collect(joining()))
                                .collect(joining()))
                .collect(joining("\n\n"));
    }

    @Override
    public List<Bundle> render() {
        return List.of(Bundle.html(html(), toString()));
    }

    @Override
    public String toString() {
        return text(false);
    }
}
