package dev.benchbook.chart;

import dev.benchbook.failure.Require;
import dev.benchbook.stats.Estimate;
import dev.benchbook.text.Units;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.statistics.descriptive.Quantile;

/** Charts with a row, a bin or a cell for each group of values. */
final class GroupCharts {
    private static final int MAX_BARS = 100;
    private static final int MAX_BINS = 400;
    private static final double LABELS = 150;
    private static final double CELL = 26;

    private GroupCharts() {}

    static Chart trials(ChartData data, String y, String by) {
        double[] values = data.numbers(y);
        List<Panel.RowLabel> rows = new ArrayList<>();
        List<Panel.Mark> marks = new ArrayList<>();
        data.groups(by).forEach((group, members) -> {
            double at = -rows.size();
            double[] groupValues = ChartData.finite(values, members);
            Estimate level =
                    Estimate.of(Arrays.stream(groupValues).map(Math::log).toArray());
            marks.add(new Panel.Mark(
                    group,
                    Panel.Shape.DOTS,
                    Arrays.stream(groupValues).boxed().toList(),
                    Collections.nCopies(groupValues.length, at - 0.22)));
            if (level.hasInterval()) {
                marks.add(new Panel.Mark(
                        group,
                        Panel.Shape.INTERVAL,
                        List.of(
                                Math.exp(level.mean() - level.radius(0.05)),
                                Math.exp(level.mean() + level.radius(0.05))),
                        List.of(at + 0.14, at + 0.14)));
            }
            double mean = Double.isFinite(level.mean()) ? Math.exp(level.mean()) : Double.NaN;
            marks.add(new Panel.Mark(group, Panel.Shape.ESTIMATE, List.of(mean), List.of(at + 0.14)));
            rows.add(new Panel.RowLabel(group, Double.isNaN(mean) ? "no mean" : Units.figure(mean)));
        });
        return new Chart(List.of(Panel.Axes.ofRows(
                "Every value, and the geometric mean"
                        + (marks.stream().anyMatch(mark -> mark.shape() == Panel.Shape.INTERVAL)
                                ? " with its 95% interval"
                                : ""),
                data.axis(y),
                rows,
                marks)));
    }

    static Chart bars(ChartData data, String label, String value, String by) {
        double[] values = data.numbers(value);
        Require.that(
                values.length <= MAX_BARS,
                "A bar chart has room for " + MAX_BARS + " rows, and the table has " + values.length
                        + ". Summarise it, or draw a histogram.");
        List<Panel.RowLabel> rows = new ArrayList<>();
        List<Panel.Mark> marks = new ArrayList<>();
        for (int row = 0; row < values.length; row++) {
            String group = by.isEmpty() ? "" : data.text(by, row);
            rows.add(new Panel.RowLabel(
                    data.text(label, row) + (group.isEmpty() ? "" : ", " + group), data.text(value, row)));
            marks.add(Panel.Mark.box(group, Panel.Shape.BAR, 0, values[row], -row - 0.33, 0.33 - row));
        }
        return new Chart(List.of(Panel.Axes.ofRows(value + " by " + label, Panel.Axis.of(value), rows, marks)));
    }

    static Chart boxes(ChartData data, String y, String by) {
        double[] values = data.numbers(y);
        List<Panel.RowLabel> rows = new ArrayList<>();
        List<Panel.Mark> marks = new ArrayList<>();
        data.groups(by).forEach((group, members) -> {
            double at = -rows.size();
            double[] q = Quantile.withDefaults().evaluate(ChartData.finite(values, members), 0, 0.25, 0.5, 0.75, 1);
            marks.add(new Panel.Mark(group, Panel.Shape.LINE, List.of(q[0], q[4]), List.of(at, at)));
            marks.add(Panel.Mark.box(group, Panel.Shape.BAR, q[1], q[3], at - 0.3, at + 0.3));
            marks.add(new Panel.Mark(group, Panel.Shape.ESTIMATE, List.of(q[2]), List.of(at)));
            rows.add(new Panel.RowLabel(group, Units.figure(q[2])));
        });
        return new Chart(List.of(Panel.Axes.ofRows(y + ": range, quartiles and median", data.axis(y), rows, marks)));
    }

    /** If {@code wantedBins} is 0, the number of bins is the square root of the number of values, from 5 to 60. */
    static Chart histogram(ChartData data, String column, String by, int wantedBins) {
        double[] values = data.numbers(column);
        DoubleSummaryStatistics range =
                Arrays.stream(values).filter(Double::isFinite).summaryStatistics();
        int bins = wantedBins > 0
                ? Math.min(MAX_BINS, wantedBins)
                : (int) Math.clamp(Math.sqrt((double) range.getCount()), 5, 60);
        double width = range.getMax() > range.getMin() ? (range.getMax() - range.getMin()) / bins : 1;
        List<Panel.Mark> marks = new ArrayList<>();
        data.groups(by).forEach((group, members) -> {
            double[] counts = new double[bins + 2]; // with an empty bin at each end
            Arrays.stream(ChartData.finite(values, members))
                    .forEach(value -> counts[1 + Math.min(bins - 1, (int) ((value - range.getMin()) / width))]++);
            marks.add(new Panel.Mark(
                    group,
                    Panel.Shape.BAR,
                    IntStream.range(0, 2 * bins + 2)
                            .mapToObj(i -> range.getMin() + width * Math.floorDiv(i, 2))
                            .toList(),
                    IntStream.range(0, 2 * bins + 2)
                            .mapToObj(i -> counts[(i + 1) / 2])
                            .toList()));
        });
        return new Chart(List.of(
                Panel.Axes.of("Distribution of " + column, Panel.Axis.of(column), Panel.Axis.of("count"), marks)));
    }

    static Chart heatMap(ChartData data, String x, String y, String value) {
        double[] values = data.numbers(value);
        List<int[]> columns = List.copyOf(data.groups(x).values());
        List<int[]> rows = List.copyOf(data.groups(y).values());
        int[] columnOf = new int[values.length];
        IntStream.range(0, columns.size())
                .forEach(column -> Arrays.stream(columns.get(column)).forEach(row -> columnOf[row] = column));
        List<Map<Integer, Double>> means = rows.stream()
                .map(members -> Arrays.stream(members)
                        .filter(row -> Double.isFinite(values[row]))
                        .boxed()
                        .collect(Collectors.groupingBy(
                                row -> columnOf[row], Collectors.averagingDouble(row -> values[row]))))
                .toList();
        DoubleSummaryStatistics range = means.stream()
                .flatMap(row -> row.values().stream())
                .mapToDouble(Double::doubleValue)
                .summaryStatistics();
        double width = (Chart.WIDTH - 2 * TextPainter.MARGIN - LABELS) / Math.max(1, columns.size());
        List<Panel.Tile> tiles =
                new ArrayList<>(List.of(new Panel.Tile(TextPainter.MARGIN, 0, LABELS, CELL, 0xFFFFFF, y)));
        for (int column = 0; column < columns.size(); column++) {
            tiles.add(new Panel.Tile(
                    TextPainter.MARGIN + LABELS + column * width,
                    0,
                    width,
                    CELL,
                    0xF0F0F0,
                    data.text(x, columns.get(column)[0])));
        }
        for (int row = 0; row < rows.size(); row++) {
            double top = CELL * (row + 1);
            tiles.add(new Panel.Tile(TextPainter.MARGIN, top, LABELS, CELL, 0xF0F0F0, data.text(y, rows.get(row)[0])));
            means.get(row)
                    .forEach((column, mean) -> tiles.add(new Panel.Tile(
                            TextPainter.MARGIN + LABELS + column * width,
                            top,
                            width,
                            CELL,
                            TextPainter.blend(
                                    0xEAF3FA,
                                    0x00507F,
                                    range.getMax() > range.getMin()
                                            ? (mean - range.getMin()) / (range.getMax() - range.getMin())
                                            : 0),
                            Units.figure(mean))));
        }
        return new Chart(List.of(new Panel.Tiles(
                value + " by " + y + " and " + x,
                "Across: " + x + ". Each cell is a mean, and darker is higher.",
                tiles)));
    }
}
