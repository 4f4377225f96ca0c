package dev.benchbook.chart;

import dev.benchbook.failure.Require;
import dev.benchbook.text.Units;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.AxesChartStyler;
import org.knowm.xchart.style.Styler;
import org.knowm.xchart.style.XYStyler;
import org.knowm.xchart.style.lines.SeriesLines;
import org.knowm.xchart.style.markers.Marker;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** Draws one panel of marks with XChart, and applies the style that all panels share. */
final class AxesPlot {
    static final String PATTERN = "#,##0.######";
    private static final List<Marker> MARKERS =
            List.of(SeriesMarkers.CIRCLE, SeriesMarkers.SQUARE, SeriesMarkers.TRIANGLE_UP, SeriesMarkers.DIAMOND);

    /** The height of a line of the legend, and of the axis under a panel's rows. */
    private static final int LEGEND_LINE = 21;

    private static final int AXIS = 50;

    /** The widest character of most names, in units of layout. */
    private static final double CHARACTER = 7.2;

    private final Panel.Axes panel;
    private final Palette palette;
    private final ChartStyle look;
    private final int width;
    private final int height;
    private final Map<String, String> legendNames;
    private final XYChart chart;
    private final DoubleSummaryStatistics xRange = new DoubleSummaryStatistics();
    private final DoubleSummaryStatistics yRange = new DoubleSummaryStatistics();
    private final Set<String> legendGroups = new HashSet<>();

    AxesPlot(Panel.Axes panel, Palette palette, ChartStyle look, int height) {
        this.panel = panel;
        this.palette = palette;
        this.look = look;
        this.height = height;
        width = look.layoutWidth();
        legendNames = legendNames(panel, look);
        chart = new XYChart(width, height);
        chart.setXAxisTitle(TextPainter.printable(panel.x().label()));
        chart.setYAxisTitle(TextPainter.printable(panel.y().label()));
        AxisScale x = scale(panel.x(), Panel.Mark::x);
        AxisScale y = scale(panel.y(), Panel.Mark::y);
        panel.marks().forEach(mark -> add(mark, x, y));
        XYStyler style = chart.getStyler();
        style(style, look);
        style.setLegendVisible(!legendGroups.isEmpty());
        style.setMarkerSize(points() > Downsampling.MANY ? 3 : 7);
        boolean integerX = panel.rows().isEmpty()
                && panel.marks().stream()
                        .flatMap(mark -> mark.x().stream())
                        .allMatch(value -> value == Math.rint(value));
        if (!isEmpty()) {
            askForRoundTicks(
                    x.isTime() || x.kind() == AxisScale.Kind.SCALED || (x.kind() == AxisScale.Kind.PLAIN && !integerX),
                    y.kind() == AxisScale.Kind.PLAIN || y.kind() == AxisScale.Kind.SCALED);
        }
        if (x.kind() != AxisScale.Kind.PLAIN || (integerX && xRange.getMax() - xRange.getMin() < 12)) {
            style.setxAxisTickLabelsFormattingFunction(labels(x, xRange, panel.x()));
            style.setXAxisTickMarkSpacingHint((int)
                    Math.clamp(400 / Math.max(1, xRange.getMax() - xRange.getMin()), x.isTime() ? 100 : 60, 200));
        }
        if (x.kind() != AxisScale.Kind.PLAIN
                && !isEmpty()
                && (x.isTime() || xRange.getMax() - xRange.getMin() < 3)) { // so that there are ticks
            style.setXAxisMin(Math.floor(xRange.getMin())).setXAxisMax(Math.ceil(xRange.getMax() + 1e-9));
        }
        if (y.kind() != AxisScale.Kind.PLAIN && !isEmpty()) {
            style.setyAxisTickLabelsFormattingFunction(labels(y, yRange, panel.y()));
            style.setYAxisMin(Math.floor(yRange.getMin())).setYAxisMax(Math.ceil(yRange.getMax() + 1e-9));
            style.setYAxisTickMarkSpacingHint((int)
                    Math.clamp(170 / Math.ceil(yRange.getMax() - Math.floor(yRange.getMin()) + 1e-9), 20, 100));
        }
        if (!panel.rows().isEmpty()) {
            style.setYAxisMin(0.5 - panel.rows().size())
                    .setYAxisMax(0.5)
                    .setYAxisTicksVisible(false)
                    .setPlotGridHorizontalLinesVisible(false);
        }
        if (panel.x().hasRange()) {
            style.setXAxisMin(x.position(panel.x().from()))
                    .setXAxisMax(x.position(panel.x().to()));
        }
        if (panel.y().hasRange()) {
            style.setYAxisMin(y.position(panel.y().from()))
                    .setYAxisMax(y.position(panel.y().to()));
        }
    }

    /** XChart spreads its ticks until their labels fit and differ, those beyond the axis included. These get labels that always do. */
    private static Function<Double, String> labels(AxisScale scale, DoubleSummaryStatistics data, Panel.Axis axis) {
        double from = axis.hasRange() ? scale.position(axis.from()) : data.getMin();
        double to = axis.hasRange() ? scale.position(axis.to()) : data.getMax();
        double margin = 1.5 + (to - from) / 10;
        return position -> position < from - margin || position > to + margin
                ? Float.toString(position.floatValue())
                : scale.label(position);
    }

    private AxisScale scale(Panel.Axis axis, Function<Panel.Mark, List<Double>> values) {
        Require.that(
                !axis.hasRange()
                        || axis.from() > 0
                        || axis.scale() == Panel.Scale.LINEAR
                        || axis.scale() == Panel.Scale.PERCENTILE,
                "A logarithmic axis cannot reach " + Units.figure(axis.from())
                        + ". Give another range, or use linearX() or linearY().");
        Require.that(
                !axis.hasRange() || axis.scale() != Panel.Scale.PERCENTILE || axis.to() < 100,
                "An axis of percentiles never reaches 100. End it at one such as 99.9.");
        return AxisScale.of(
                axis.scale(),
                () -> axis.hasRange()
                        ? Stream.of(axis.from(), axis.to())
                        : panel.marks().stream().flatMap(mark -> values.apply(mark).stream()));
    }

    /** The groups that the legend names. */
    private static List<String> groups(Panel.Axes panel, ChartStyle look) {
        return panel.marks().stream()
                .filter(mark -> look.hasLegend() && panel.rows().isEmpty() && mark.shape() != Panel.Shape.BAND)
                .map(Panel.Mark::group)
                .filter(group -> !group.isEmpty())
                .distinct()
                .toList();
    }

    static Map<String, String> legendNames(Panel.Axes panel, ChartStyle look) {
        return ShortNames.of(
                groups(panel, look),
                characters(look, look.legendPosition() == Styler.LegendPosition.OutsideS ? 0.8 : 0.34));
    }

    /** What the rows or the legend need. */
    static int leastHeight(Panel.Axes panel, ChartStyle look) {
        return AXIS
                + 14 * panel.rows().size()
                + LEGEND_LINE * groups(panel, look).size();
    }

    static int preferredHeight(Panel.Axes panel, ChartStyle look) {
        return look.legendPosition() == Styler.LegendPosition.OutsideS
                ? panel.height() + LEGEND_LINE * groups(panel, look).size()
                : Math.max(panel.height(), leastHeight(panel, look));
    }

    /** How many characters fit in this share of the width. */
    private static int characters(ChartStyle look, double share) {
        return (int) (share * look.layoutWidth() / CHARACTER);
    }

    /**
     * XChart puts ticks on the data values if they are evenly spaced, as any two are. An invisible extra point breaks
     * the spacing, which gives round ticks.
     */
    private void askForRoundTicks(boolean onX, boolean onY) {
        chart.addSeries("unseen", uneven(xRange, onX), uneven(yRange, onY))
                .setMarker(SeriesMarkers.NONE)
                .setShowInLegend(false);
    }

    private static double[] uneven(DoubleSummaryStatistics range, boolean wanted) {
        return new double[] {range.getMin() + (wanted ? (range.getMax() - range.getMin()) / Math.PI : 0)};
    }

    long points() {
        return xRange.getCount();
    }

    private boolean isEmpty() {
        return points() == 0;
    }

    /** The distance from the left edge to the first data point, used to align panels that share an x axis. */
    double indent(Graphics2D scratch) {
        if (isEmpty() || !panel.rows().isEmpty()) {
            return 0;
        }
        paint(scratch, 0);
        return chart.getScreenXFromChart(xRange.getMin());
    }

    void paint(Graphics2D graphics, int indent) {
        if (isEmpty()) {
            TextPainter.write(graphics, "There is nothing to draw.", TextPainter.MARGIN, 20, width, look.font());
            return;
        }
        Map<String, String> labels =
                ShortNames.of(panel.rows().stream().map(Panel.RowLabel::left).toList(), characters(look, 0.38));
        int left = indent + TextPainter.column(graphics, look.font(), labels.values().stream(), width / 2);
        int right =
                TextPainter.column(graphics, look.font(), panel.rows().stream().map(Panel.RowLabel::right), 200);
        Require.that(
                width - left - right >= AXIS,
                "The chart's labels leave no room for its axis. Give it a larger size(width, height), or a smaller font(family, points).");
        Graphics2D translated = (Graphics2D) graphics.create();
        translated.translate(left, 0);
        chart.paint(translated, width - left - right, height);
        translated.dispose();
        int spacing = chart.getStyler().getXAxisTickMarkSpacingHint();
        chart.getStyler().setXAxisTickMarkSpacingHint(1); // or XChart maps every y of a short panel to its middle
        for (int row = 0; row < panel.rows().size(); row++) {
            double middle = chart.getScreenYFromChart(-row);
            Panel.RowLabel label = panel.rows().get(row);
            TextPainter.write(
                    graphics,
                    labels.getOrDefault(label.left(), ""),
                    TextPainter.MARGIN,
                    middle,
                    left - TextPainter.MARGIN,
                    label.heading() ? look.font().deriveFont(Font.BOLD) : look.font());
            TextPainter.write(graphics, label.right(), width - right, middle, right, look.font());
        }
        chart.getStyler().setXAxisTickMarkSpacingHint(spacing);
    }

    private static void style(XYStyler style, ChartStyle look) {
        style.setLocale(Locale.US);
        style.setChartBackgroundColor(Color.WHITE)
                .setChartFontColor(TextPainter.DARK)
                .setChartTitleVisible(false)
                .setChartPadding(8)
                .setPlotBorderColor(new Color(0xCCCCCC))
                .setLegendFont(look.font())
                .setLegendBorderColor(Color.WHITE)
                .setLegendPosition(look.legendPosition())
                .setLegendSeriesLineLength(16);
        style.setAxisTitleFont(look.font())
                .setAxisTickLabelsFont(look.font().deriveFont(11f))
                .setAxisTickLabelsColor(TextPainter.DARK)
                .setAxisTicksLineVisible(false)
                .setAxisTicksMarksVisible(false)
                .setPlotTicksMarksVisible(false)
                .setPlotGridLinesColor(new Color(0xEBEBEB))
                .setPlotGridLinesStroke(new BasicStroke(1));
        style.setDecimalPattern(PATTERN);
        style.setYAxisLabelAlignment(AxesChartStyler.TextAlignment.Right);
        style.setYAxisTickMarkSpacingHint(36);
    }

    /** Before downsampling, it leaves out what lies outside the range, so that the rest keeps its detail. */
    private static double[] positions(List<Double> values, Panel.Axis axis, AxisScale scale) {
        boolean clip = values.size() > Downsampling.MANY;
        return values.stream()
                .mapToDouble(value ->
                        clip && (value < axis.from() || value > axis.to()) ? Double.NaN : scale.position(value))
                .toArray();
    }

    private void add(Panel.Mark mark, AxisScale xScale, AxisScale yScale) {
        double[] x = positions(mark.x(), panel.x(), xScale);
        double[] y = positions(mark.y(), mark.shape() == Panel.Shape.DOTS ? panel.y() : Panel.Axis.of(""), yScale);
        int[] kept = Downsampling.keep(x, y, mark.shape() == Panel.Shape.DOTS);
        if (kept.length == 0) {
            return;
        }
        Arrays.stream(kept).forEach(i -> {
            xRange.accept(x[i]);
            yRange.accept(y[i]);
        });
        String label = legendNames.getOrDefault(mark.group(), "");
        boolean inLegend = !label.isEmpty() && mark.shape() != Panel.Shape.BAND && legendGroups.add(mark.group());
        XYSeries series = chart.addSeries(
                "series " + chart.getSeriesMap().size(),
                Arrays.stream(kept).mapToDouble(i -> x[i]).toArray(),
                Arrays.stream(kept).mapToDouble(i -> y[i]).toArray());
        boolean neutral = mark.group().isEmpty()
                && Set.of(Panel.Shape.RULE, Panel.Shape.BAND).contains(mark.shape());
        Color colour = neutral ? new Color(0x888888) : palette.colour(mark.group());
        series.setLabel(label).setShowInLegend(inLegend);
        series.setLineColor(colour).setLineStyle(new BasicStroke(1.3f, BasicStroke.CAP_BUTT, BasicStroke.JOIN_BEVEL));
        series.setMarkerColor(colour)
                .setMarker(MARKERS.get(mark.group().isEmpty() ? 0 : palette.number(mark.group()) % MARKERS.size()));
        switch (mark.shape()) {
            case DOTS -> // After downsampling, overlap no longer shows density, so the dots are opaque.
                series.setXYSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.Scatter)
                        .setMarkerColor(x.length > Downsampling.MANY ? colour : withAlpha(colour, 130));
            case CROSSES ->
                series.setXYSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.Scatter)
                        .setMarker(new Cross())
                        .setMarkerColor(TextPainter.DARK);
            case JOINED_DOTS -> series.setLineColor(withAlpha(colour, 170));
            case RULE ->
                series.setMarker(SeriesMarkers.NONE)
                        .setLineStyle(new BasicStroke(
                                1, BasicStroke.CAP_BUTT, BasicStroke.JOIN_BEVEL, 1, new float[] {3, 3}, 0));
            case LINE -> series.setMarker(kept.length == 1 ? series.getMarker() : SeriesMarkers.NONE);
            case INTERVAL ->
                series.setMarker(SeriesMarkers.NONE)
                        .setLineStyle(new BasicStroke(3.5f, BasicStroke.CAP_BUTT, BasicStroke.JOIN_BEVEL));
            case ESTIMATE -> series.setMarker(SeriesMarkers.CIRCLE).setMarkerColor(TextPainter.DARK);
            case BAND, BAR ->
                series.setXYSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.PolygonArea)
                        .setMarker(SeriesMarkers.NONE)
                        .setLineStyle(SeriesLines.NONE)
                        .setFillColor(withAlpha(colour, mark.shape() == Panel.Shape.BAND ? 45 : 170));
        }
    }

    private static Color withAlpha(Color colour, int alpha) {
        return new Color(colour.getRed(), colour.getGreen(), colour.getBlue(), alpha);
    }
}
