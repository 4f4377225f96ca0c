package dev.benchbook.analysis;

import dev.benchbook.chart.Chart;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.Displayable;
import dev.benchbook.inference.Attribution;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.report.AttributionText;
import java.util.List;
import java.util.stream.Stream;
import tech.tablesaw.api.Table;

/** Where a variant's difference from its baseline lies. As a cell's value it shows one table and one chart. */
public final class Explanation implements Displayable {
    private final AttributionText text;

    Explanation(AttributionText text) {
        this.text = text;
    }

    /** The functions and wait events that moved by more than their noise, the most first, and then the counts that did. */
    public List<String> causes() {
        return text.named().stream().map(Attribution.Row::name).toList();
    }

    /** A row for the total, for each part and for each cause: kind, name, caller, unit, baseline, variant, difference, low, high and moved. */
    public Table table() {
        return text.table();
    }

    /** The differences in time, with their intervals. */
    public Chart chart() {
        return text.chart().orElseThrow(() -> new BenchbookException(toString()));
    }

    @Override
    public List<Bundle> render() {
        return Stream.concat(Stream.of(text.summary()), text.chart().stream().flatMap(chart -> chart.render().stream()))
                .toList();
    }

    @Override
    public String toString() {
        return text.summary().text();
    }
}
