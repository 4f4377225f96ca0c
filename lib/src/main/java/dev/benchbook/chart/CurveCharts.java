package dev.benchbook.chart;

import static java.util.Objects.requireNonNull;

import dev.benchbook.failure.Require;
import dev.benchbook.stats.Estimate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.DoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tech.tablesaw.api.Table;

/** Internal. Charts of one quantity against another. */
public final class CurveCharts {
    private static final int PANEL_HEIGHT = 130;

    /** More lines than these in one colour cannot be followed, so their points are drawn as dots. */
    private static final int MAX_LINES = 100;

    /** The maximum half-width of a band, in log units. A wider one is uninformative and would flatten the curves. */
    private static final double MAX_HALF_WIDTH = Math.log(10);

    private CurveCharts() {}

    /** Joined dots, for rows in the order of x. */
    public static Chart dots(Table table, String x, String y, String by) {
        return plain(new ChartData(table), x, y, by, Panel.Shape.JOINED_DOTS);
    }

    static Chart plain(ChartData data, String x, String y, String by, Panel.Shape shape) {
        MethodChanges changes = new MethodChanges(data, x);
        Map<String, int[]> groups = data.groups(by);
        List<Panel.Mark> marks = marks(data, x, y, by, shape).stream()
                .flatMap(mark -> shape == Panel.Shape.DOTS
                        ? Stream.of(mark)
                        : changes.split(mark, requireNonNull(groups.get(mark.group()))).stream())
                .toList();
        return new Chart(List.of(Panel.Axes.of(y + " by " + x, data.axis(x), data.axis(y), marks)))
                .above(new Chart(changes.notes()));
    }

    static List<Panel.Mark> marks(ChartData data, String x, String y, String by, Panel.Shape shape) {
        double[] xs = data.numbers(x);
        double[] ys = data.numbers(y);
        return data.groups(by).entrySet().stream()
                .map(group -> new Panel.Mark(
                        group.getKey(),
                        shape,
                        ChartData.pick(xs, group.getValue()),
                        ChartData.pick(ys, group.getValue())))
                .toList();
    }

    static Chart percentiles(ChartData data, String x, String y, String by) {
        return new Chart(List.of(Panel.Axes.of(
                "Latency by percentile",
                new Panel.Axis(x, Panel.Scale.PERCENTILE),
                new Panel.Axis(y, Panel.Scale.LOG),
                marks(data, x, y, by, Panel.Shape.JOINED_DOTS))));
    }

    /** A sweep of the columns x, y and by, under other names. */
    public static Chart sweep(Table table, String xName, String yName) {
        return sweep(new ChartData(table), "x", "y", "by", xName, yName);
    }

    static Chart sweep(ChartData data, String x, String y, String by, String xName, String yName) {
        double[] xs = data.numbers(x);
        double[] ys = data.numbers(y);
        List<Panel.Mark> marks = new ArrayList<>();
        List<Estimate> all = new ArrayList<>();
        MethodChanges changes = new MethodChanges(data, x);
        data.groups(by).forEach((group, rows) -> {
            SortedMap<Double, Estimate> levels = new TreeMap<>();
            Arrays.stream(rows)
                    .filter(row -> ys[row] > 0 && Double.isFinite(xs[row]))
                    .boxed()
                    .collect(Collectors.groupingBy(row -> xs[row]))
                    .forEach((at, same) -> levels.put(
                            at,
                            Estimate.of(same.stream()
                                    .mapToDouble(row -> Math.log(ys[row]))
                                    .toArray())));
            List<Double> positions = List.copyOf(levels.keySet());
            all.addAll(levels.values());
            DoubleFunction<List<Double>> edge = side -> levels.values().stream()
                    .map(level -> Math.exp(level.mean()
                            + side * (level.hasInterval() ? Math.min(MAX_HALF_WIDTH, level.radius(0.05)) : 0)))
                    .toList();
            marks.add(new Panel.Mark(
                    group,
                    Panel.Shape.BAND,
                    Stream.concat(positions.stream(), positions.reversed().stream())
                            .toList(),
                    Stream.concat(edge.apply(-1).stream(), edge.apply(1).reversed().stream())
                            .toList()));
            marks.addAll(changes.split(new Panel.Mark(group, Panel.Shape.JOINED_DOTS, positions, edge.apply(0)), rows));
        });
        List<Panel> panels = new ArrayList<>(List.of(Panel.Axes.of(
                sweepTitle(xName, yName, all.stream().anyMatch(Estimate::hasInterval)),
                data.axis(x).scale() == Panel.Scale.LINEAR && growsByFactors(xs)
                        ? new Panel.Axis(x, Panel.Scale.LOG)
                        : data.axis(x),
                new Panel.Axis(
                        y,
                        span(all.stream()
                                                        .mapToDouble(level -> Math.exp(level.mean()))
                                                        .toArray())
                                                >= 10
                                        || all.stream().anyMatch(level -> level.hasInterval() && level.radius(0.05) > 1)
                                ? Panel.Scale.LOG
                                : Panel.Scale.LINEAR),
                marks)));
        panels.addAll(changes.notes());
        long cut = all.stream()
                .filter(level -> level.hasInterval() && level.radius(0.05) > MAX_HALF_WIDTH)
                .count();
        if (cut > 0) {
            panels.add(Panel.Tiles.note("At " + cut + " of " + all.size()
                    + " points the band is cut off at a factor of 10; the interval there is wider."));
        }
        long none = all.stream().filter(level -> !level.hasInterval()).count();
        if (none > 0) {
            panels.add(Panel.Tiles.note("At " + none + " of " + all.size()
                    + " points there are too few figures for an interval, so there is no band."));
        }
        return new Chart(panels);
    }

    private static String sweepTitle(String x, String y, boolean bands) {
        return y + " by " + x + (bands ? ": geometric means, with 95% bands" : "");
    }

    private static double span(double[] values) {
        DoubleSummaryStatistics range = Arrays.stream(values).summaryStatistics();
        return range.getMax() / range.getMin();
    }

    /** Whether the levels are more evenly spaced on a logarithmic axis, as 1, 2, 4, 8 are and 10, 20, 30 are not. */
    private static boolean growsByFactors(double[] values) {
        double[] levels = Arrays.stream(values)
                .filter(Double::isFinite)
                .distinct()
                .sorted()
                .toArray();
        return levels.length > 2
                && levels[0] > 0
                && span(IntStream.range(1, levels.length)
                                .mapToDouble(i -> Math.log(levels[i] / levels[i - 1]))
                                .toArray())
                        < span(IntStream.range(1, levels.length)
                                .mapToDouble(i -> levels[i] - levels[i - 1])
                                .toArray());
    }

    /** A timeline in which {@code titles} maps each entry of {@code ys} to its panel's title. */
    public static Chart timeline(Table table, String time, String by, List<String> ys, UnaryOperator<String> titles) {
        return timeline(new ChartData(table), time, by, ys, titles);
    }

    static Chart timeline(ChartData data, String time, String by, List<String> ys, UnaryOperator<String> titles) {
        Require.that(!ys.isEmpty(), "Name one or more columns to draw over time.");
        double[] times = data.numbers(time);
        DoubleSummaryStatistics span =
                Arrays.stream(times).filter(Double::isFinite).summaryStatistics();
        List<Panel> panels = new ArrayList<>();
        for (String names : ys) {
            List<Panel.Mark> marks = new ArrayList<>();
            DoubleSummaryStatistics range = new DoubleSummaryStatistics();
            range.accept(0);
            for (String name : data.table().containsColumn(names) ? List.of(names) : List.of(names.split(",\\s*"))) {
                double[] values = data.numbers(name);
                Arrays.stream(values).filter(Double::isFinite).forEach(range);
                data.groups(by).forEach((group, rows) -> {
                    List<int[]> runs = runs(times, rows);
                    boolean dots = runs.size() > MAX_LINES;
                    (dots ? List.<int[]>of(rows) : runs)
                            .forEach(run -> marks.add(new Panel.Mark(
                                    group,
                                    dots ? Panel.Shape.DOTS : Panel.Shape.LINE,
                                    ChartData.pick(times, run),
                                    ChartData.pick(values, run))));
                });
            }
            marks.addFirst(
                    new Panel.Mark("", Panel.Shape.RULE, List.of(span.getMin(), span.getMax()), List.of(0.0, 0.0)));
            if (span.getMin() < 0) {
                marks.addFirst(Panel.Mark.box(
                        "",
                        Panel.Shape.BAND,
                        span.getMin(),
                        -0.5,
                        range.getMin(),
                        range.getMax() > 0 ? range.getMax() : 1));
            }
            boolean last = panels.size() == ys.size() - 1;
            panels.add(new Panel.Axes(
                    titles.apply(names),
                    data.axis(time).withLabel(!last ? "" : time + (span.getMin() < 0 ? " (warm-up is shaded)" : "")),
                    Panel.Axis.of(""),
                    List.of(),
                    marks,
                    PANEL_HEIGHT + (last ? 22 : 0)));
        }
        return new Chart(panels);
    }

    /** Splits the rows into separate lines wherever time does not increase. */
    private static List<int[]> runs(double[] times, int[] rows) {
        int[] starts = IntStream.rangeClosed(0, rows.length)
                .filter(i -> i == 0 || i == rows.length || times[rows[i]] <= times[rows[i - 1]])
                .toArray();

        return IntStream.range(1, starts.length)
                .mapToObj(i -> Arrays.copyOfRange(rows, starts[i - 1], starts[i]))
                .toList();
    }
}
