package dev.benchbook.analysis;

import static java.util.stream.Collectors.joining;

import dev.benchbook.chart.Chart;
import dev.benchbook.chart.ForestPlot;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.Displayable;
import dev.benchbook.display.TableBuilder;
import dev.benchbook.display.TextTable;
import dev.benchbook.model.Run;
import dev.benchbook.model.Units;
import dev.benchbook.model.Variant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import tech.tablesaw.api.Table;

/** Ratios from different sources in one forest plot, each labelled with its source. Immutable. */
public final class SideBySide implements Displayable {
    private final String title;
    private final List<ForestPlot.Line> lines;
    private final List<List<String>> differences;

    private SideBySide(String title, List<ForestPlot.Line> lines, List<List<String>> differences) {
        this.title = title;
        this.lines = lines;
        this.differences = differences;
    }

    /** An empty plot with this title. */
    public static SideBySide of(String title) {
        return new SideBySide(title, List.of(), List.of());
    }

    /** Returns a copy with a published ratio that has no interval, such as that of two single runs. */
    public SideBySide published(String label, double ratio) {
        return with(new ForestPlot.Line(label, "published", ratio, 0, Double.POSITIVE_INFINITY, List.of(), ""));
    }

    /** Returns a copy with a comparison of published figures. */
    public SideBySide published(String label, Comparison comparison) {
        return with(label, "published", comparison);
    }

    /** Returns a copy with a comparison that was measured here. */
    public SideBySide measured(String label, Comparison comparison) {
        return with(label, "measured", comparison);
    }

    /** Returns a copy with one more difference in conditions, for the table under the plot. */
    public SideBySide differing(String what, String there, String here) {
        return new SideBySide(
                title,
                lines,
                Stream.concat(differences.stream(), Stream.of(List.of(what, there, here)))
                        .toList());
    }

    private SideBySide with(String label, String source, Comparison comparison) {
        return with(new ForestPlot.Line(
                label,
                source,
                comparison.ratio(),
                comparison.low(),
                comparison.high(),
                List.of(),
                comparison.caveat()));
    }

    private SideBySide with(ForestPlot.Line line) {
        return new SideBySide(
                title, Stream.concat(lines.stream(), Stream.of(line)).toList(), differences);
    }

    static SideBySide of(Run ours, Run theirs) {
        SideBySide both = of(ours.definition().name());
        for (Run run : List.of(theirs, ours)) {
            Comparisons comparisons = new Comparisons(run);
            for (Variant variant : comparisons.compared()) {
                both = both.with(
                        variant.name(), run.equals(ours) ? "here" : "there", comparisons.of(variant.name(), null));
            }
        }
        both = new SideBySide(
                both.title,
                both.lines.stream()
                        .sorted(Comparator.comparing(ForestPlot.Line::label))
                        .toList(),
                List.of());
        Map<String, String> here = conditions(ours);
        Map<String, String> there = conditions(theirs);
        for (String name : Stream.concat(there.keySet().stream(), here.keySet().stream())
                .distinct()
                .toList()) {
            both = Objects.equals(here.get(name), there.get(name))
                    ? both
                    : both.differing(name, there.getOrDefault(name, "none"), here.getOrDefault(name, "none"));
        }
        return both.differences.isEmpty() ? both.differing("Machine, server and load", "the same", "the same") : both;
    }

    private static Map<String, String> conditions(Run run) {
        Map<String, String> facts = new LinkedHashMap<>();
        run.header().machine().forEach(fact -> facts.put(fact.name(), fact.value()));
        facts.put(
                "Server",
                run.header().builds().values().stream()
                        .map(build -> build.version() + " (" + build.hash().substring(0, 8) + ")")
                        .distinct()
                        .sorted()
                        .collect(joining(", ")));
        facts.put("Workload", run.definition().variants().getFirst().workload().describe());
        facts.put(
                "Method",
                new MethodText(run).sentences() + " "
                        + Units.time(run.definition().schedule().measure()) + " a trial.");
        run.trialsOf(run.definition().variants().getFirst().name()).stream()
                .limit(1)
                .forEach(trial -> facts.putAll(new TreeMap<>(trial.conditions().settings())));
        return facts;
    }

    /** A row for each ratio: label, source, ratio, low, high and warnings. */
    public Table table() {
        return TableBuilder.of(title, lines)
                .text("label", ForestPlot.Line::label)
                .text("source", ForestPlot.Line::group)
                .number("ratio", ForestPlot.Line::ratio)
                .number("low", line -> line.low() > 0 ? line.low() : Double.NaN)
                .number("high", line -> Double.isFinite(line.high()) ? line.high() : Double.NaN)
                .text("warnings", ForestPlot.Line::warnings)
                .table();
    }

    /** The forest plot. */
    public Chart chart() {
        return ForestPlot.of(
                title,
                "difference (%), with its 95% interval",
                lines.stream()
                        .map(line -> new ForestPlot.Line(
                                line.group() + ": " + line.label(),
                                line.group(),
                                line.ratio(),
                                line.low(),
                                line.high(),
                                List.of(),
                                line.warnings()))
                        .toList());
    }

    private TextTable differencesTable() {
        return TextTable.of(
                "",
                List.of(
                        "What differs",
                        lines.stream().anyMatch(line -> line.group().equals("there")) ? "there" : "published",
                        "here"),
                differences);
    }

    @Override
    public List<Bundle> render() {
        return Stream.concat(
                        lines.isEmpty() ? Stream.empty() : chart().render().stream(),
                        differences.isEmpty() ? Stream.empty() : differencesTable().render().stream())
                .toList();
    }

    @Override
    public String toString() {
        return TextTable.of(table()).text()
                + (differences.isEmpty() ? "" : "\n\n" + differencesTable().text());
    }
}
