package dev.benchbook.chart;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import tech.tablesaw.api.Table;

/** Charts of any Tablesaw table. Arguments name columns; {@code by} is the grouping column, with a colour per value. */
public final class Charts {
    private Charts() {}

    /** A line through the rows, in their order. */
    public static Chart line(Table table, String x, String y) {
        return line(table, x, y, "");
    }

    /** A line for each group. */
    public static Chart line(Table table, String x, String y, String by) {
        return CurveCharts.plain(new ChartData(table), x, y, by, Panel.Shape.LINE);
    }

    /** A dot for each row. */
    public static Chart scatter(Table table, String x, String y) {
        return scatter(table, x, y, "");
    }

    /** A dot for each row, in its group's colour. */
    public static Chart scatter(Table table, String x, String y, String by) {
        return CurveCharts.plain(new ChartData(table), x, y, by, Panel.Shape.DOTS);
    }

    /** For each group, the geometric mean of y at each x with a 95% band. An axis is logarithmic if its values grow by factors. x may hold sizes such as 64MB. */
    public static Chart sweep(Table table, String x, String y, String by) {
        return CurveCharts.sweep(new ChartData(table), x, y, by, x, y);
    }

    /** Aligned panels, one for each of {@code ys}, with times below zero shaded as warm-up. "a,b" puts two columns in one panel. */
    public static Chart timeline(Table table, String time, String by, String... ys) {
        return CurveCharts.timeline(new ChartData(table), time, by, List.of(ys), name -> name);
    }

    /** Latency by percentile, with the tail stretched out. */
    public static Chart percentiles(Table table, String percentile, String y, String by) {
        return CurveCharts.percentiles(new ChartData(table), percentile, y, by);
    }

    /** Every value of each group, with their geometric mean and its 95% interval. */
    public static Chart trials(Table table, String y, String by) {
        return GroupCharts.trials(new ChartData(table), y, by);
    }

    /** A forest plot of a table with the columns ratio, low and high, such as {@code results.effects()}. */
    public static Chart forest(Table table, String label) {
        ChartData data = new ChartData(table);
        double[] ratio = data.numbers("ratio");
        double[] low = data.numbers("low");
        double[] high = data.numbers("high");
        return ForestPlot.of(
                Arrays.stream(high).anyMatch(Double::isFinite) ? "Differences, with 95% intervals" : "Differences",
                "difference (%)",
                IntStream.range(0, ratio.length)
                        .mapToObj(row -> new ForestPlot.Line(
                                data.text(label, row),
                                "",
                                ratio[row],
                                low[row],
                                high[row],
                                List.of(),
                                table.containsColumn("warnings") ? data.text("warnings", row) : ""))
                        .toList());
    }

    /** A bar for each row. */
    public static Chart bar(Table table, String label, String value) {
        return GroupCharts.bars(new ChartData(table), label, value, "");
    }

    /** For each group, the quartiles as a box, the median as a dot, and the whole range as a line. */
    public static Chart box(Table table, String y, String by) {
        return GroupCharts.boxes(new ChartData(table), y, by);
    }

    /** How a column's values are distributed. */
    public static Chart histogram(Table table, String column) {
        return GroupCharts.histogram(new ChartData(table), column, "", 0);
    }

    /** The mean of a value for each pair of x and y, as a grid of coloured cells. */
    public static Chart heatMap(Table table, String x, String y, String value) {
        return GroupCharts.heatMap(new ChartData(table), x, y, value);
    }
}
