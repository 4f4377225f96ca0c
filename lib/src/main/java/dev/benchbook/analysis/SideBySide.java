package dev.benchbook.analysis;

import dev.benchbook.chart.Chart;
import dev.benchbook.chart.ForestPlot;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.Displayable;
import dev.benchbook.display.TableBuilder;
import dev.benchbook.display.TextTable;
import dev.benchbook.model.run.Run;
import dev.benchbook.report.ComparisonText;
import dev.benchbook.report.RunPair;
import java.util.List;
import java.util.stream.Stream;
import tech.tablesaw.api.Table;

/** Ratios from different sources in one forest plot, each labelled with its source. Immutable. */
public final class SideBySide implements Displayable {
    private final String title;
    private final String axis;
    private final List<ForestPlot.Line> lines;
    private final List<List<String>> differences;

    private SideBySide(String title, String axis, List<ForestPlot.Line> lines, List<List<String>> differences) {
        this.title = title;
        this.axis = axis;
        this.lines = lines;
        this.differences = differences;
    }

    /** An empty plot with this title. */
    public static SideBySide of(String title) {
        return new SideBySide(title, "difference (%), with its 95% interval", List.of(), List.of());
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

    private SideBySide with(String label, String source, Comparison comparison) {
        return with(new ForestPlot.Line(
                label,
                source,
                comparison.ratio(),
                comparison.low(),
                comparison.high(),
                List.of(),
                new ComparisonText(comparison.judgement).caveat()));
    }

    private SideBySide with(ForestPlot.Line line) {
        return new SideBySide(
                title, axis, Stream.concat(lines.stream(), Stream.of(line)).toList(), differences);
    }

    static SideBySide of(Run ours, Run theirs) {
        RunPair pair = new RunPair(ours, theirs);
        return new SideBySide(ours.definition().name(), pair.axis(), pair.lines(), pair.differences());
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
                axis,
                lines.stream()
                        .map(line -> new ForestPlot.Line(
                                (lines.stream().allMatch(other -> other.group().equals("measured"))
                                                ? ""
                                                : line.group() + ": ")
                                        + line.label(),
                                line.group(),
                                line.ratio(),
                                line.low(),
                                line.high(),
                                List.of(),
                                line.warnings()))
                        .toList());
    }

    private TextTable differencesTable() {
        return TextTable.of("", List.of("What differs", "there", "here"), differences);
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
