package dev.benchbook.chart;

import dev.benchbook.stats.Estimate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/** Internal. One figure against another along a sweep, such as latency against throughput. */
public final class TradeOffChart {
    /** A longer arm, in log units, would flatten the curves. */
    private static final double LONGEST_ARM = Math.log(10);

    private TradeOffChart() {}

    /** One level of one curve. The estimates are of logarithms. A point that {@code fellShort} did not reach its rate. */
    public record Point(String variant, String curve, Estimate x, Estimate y, boolean fellShort) {}

    /** Each curve's points must be in the order of the sweep. */
    public static Chart of(String xLabel, String yLabel, List<Point> points) {
        List<Panel.Mark> marks = new ArrayList<>();
        points.stream()
                .collect(Collectors.groupingBy(Point::curve, LinkedHashMap::new, Collectors.toList()))
                .forEach((curve, own) -> marks.add(mark(
                        curve,
                        Panel.Shape.JOINED_DOTS,
                        own.stream().filter(point -> !point.fellShort()).toList())));
        for (Point point : points) {
            marks.add(new Panel.Mark(
                    point.curve(),
                    Panel.Shape.LINE,
                    interval(point.x()),
                    Collections.nCopies(2, Math.exp(point.y().mean()))));
            marks.add(new Panel.Mark(
                    point.curve(),
                    Panel.Shape.LINE,
                    Collections.nCopies(2, Math.exp(point.x().mean())),
                    interval(point.y())));
        }
        List<Point> fellShort = points.stream().filter(Point::fellShort).toList();
        marks.add(mark("", Panel.Shape.CROSSES, fellShort));
        DoubleSummaryStatistics heights =
                points.stream().mapToDouble(point -> point.y().mean()).summaryStatistics();
        List<Panel> panels = new ArrayList<>(List.of(Panel.Axes.of(
                "Along the sweep: geometric means, with 95% intervals",
                Panel.Axis.of(xLabel),
                new Panel.Axis(
                        yLabel,
                        heights.getMax() - heights.getMin() > Math.log(10) ? Panel.Scale.LOG : Panel.Scale.LINEAR),
                marks)));
        if (!fellShort.isEmpty()) {
            panels.add(
                    Panel.Tiles.note("A cross marks a rate that was not reached, where latency grows with the trial: "
                            + StringUtils.abbreviate(
                                    fellShort.stream().map(Point::variant).collect(Collectors.joining("; ")), 45)
                            + "."));
        }
        if (points.stream().anyMatch(point -> point.y().radius(0.05) > LONGEST_ARM)) {
            panels.add(Panel.Tiles.note(
                    "Some points have too few rounds for an interval, or one that is cut off at a factor of 10."));
        }
        return new Chart(panels);
    }

    private static Panel.Mark mark(String curve, Panel.Shape shape, List<Point> points) {
        return new Panel.Mark(
                curve,
                shape,
                points.stream().map(point -> Math.exp(point.x().mean())).toList(),
                points.stream().map(point -> Math.exp(point.y().mean())).toList());
    }

    private static List<Double> interval(Estimate estimate) {
        double arm = estimate.hasInterval() ? Math.min(LONGEST_ARM, estimate.radius(0.05)) : 0;
        return List.of(Math.exp(estimate.mean() - arm), Math.exp(estimate.mean() + arm));
    }
}
