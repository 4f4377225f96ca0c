package dev.benchbook.chart;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Graphics2D;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.AxesChartStyler;
import org.knowm.xchart.style.Styler;
import org.knowm.xchart.style.XYStyler;
import org.knowm.xchart.style.lines.SeriesLines;
import org.knowm.xchart.style.markers.Marker;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** One panel of marks between axes, as an XChart. Every panel gets the same look here. */
final class AxesPlot {
    static final String PATTERN = "#,##0.######";
    private static final List<Marker> MARKERS =
            List.of(SeriesMarkers.CIRCLE, SeriesMarkers.SQUARE, SeriesMarkers.TRIANGLE_UP, SeriesMarkers.DIAMOND);
    private static final int MOST_IN_LEGEND = 10;

    private final Panel.Axes panel;
    private final Palette palette;
    private final XYChart chart;
    private final DoubleSummaryStatistics across = new DoubleSummaryStatistics();
    private final DoubleSummaryStatistics up = new DoubleSummaryStatistics();
    private final Set<String> named = new HashSet<>();

    AxesPlot(Panel.Axes panel, Palette palette) {
        this.panel = panel;
        this.palette = palette;
        chart = new XYChart(Chart.WIDTH, panel.height());
        chart.setXAxisTitle(TextPainter.printable(panel.x().label()));
        chart.setYAxisTitle(TextPainter.printable(panel.y().label()));
        AxisScale x =
                AxisScale.of(panel.x().scale(), () -> panel.marks().stream().flatMap(mark -> mark.x().stream()));
        AxisScale y =
                AxisScale.of(panel.y().scale(), () -> panel.marks().stream().flatMap(mark -> mark.y().stream()));
        panel.marks().forEach(mark -> add(mark, x, y));
        XYStyler style = chart.getStyler();
        style(style);
        style.setLegendVisible(!named.isEmpty());
        style.setMarkerSize(points() > Downsampling.MANY ? 3 : 7);
        boolean wholes = panel.rows().isEmpty()
                && panel.marks().stream()
                        .flatMap(mark -> mark.x().stream())
                        .allMatch(value -> value == Math.rint(value));
        if (!isEmpty()) {
            askForRoundTicks(x.kind() == AxisScale.Kind.PLAIN && !wholes, y.kind() == AxisScale.Kind.PLAIN);
        }
        if (x.kind() != AxisScale.Kind.PLAIN || (wholes && across.getMax() - across.getMin() < 12)) {
            style.setxAxisTickLabelsFormattingFunction(x::label);
            style.setXAxisTickMarkSpacingHint((int)
                    Math.clamp(400 / Math.max(1, across.getMax() - across.getMin()), 60, 200));
        }
        if (x.kind() != AxisScale.Kind.PLAIN
                && !isEmpty()
                && across.getMax() - across.getMin() < 3) { // so that there are ticks
            style.setXAxisMin(Math.floor(across.getMin())).setXAxisMax(Math.ceil(across.getMax() + 1e-9));
        }
        if (y.kind() != AxisScale.Kind.PLAIN && !isEmpty()) {
            style.setyAxisTickLabelsFormattingFunction(y::label);
            style.setYAxisMin(Math.floor(up.getMin())).setYAxisMax(Math.ceil(up.getMax() + 1e-9));
            style.setYAxisTickMarkSpacingHint((int)
                    Math.clamp(170 / Math.ceil(up.getMax() - Math.floor(up.getMin()) + 1e-9), 20, 100));
        }
        if (!panel.rows().isEmpty()) {
            style.setYAxisMin(0.5 - panel.rows().size())
                    .setYAxisMax(0.5)
                    .setYAxisTicksVisible(false)
                    .setPlotGridHorizontalLinesVisible(false);
        }
    }

    /** XChart puts the ticks on the values if they are evenly spaced, as any two are. An unseen point breaks the spacing. */
    private void askForRoundTicks(boolean onX, boolean onY) {
        chart.addSeries("unseen", uneven(across, onX), uneven(up, onY))
                .setMarker(SeriesMarkers.NONE)
                .setShowInLegend(false);
    }

    private static double[] uneven(DoubleSummaryStatistics range, boolean wanted) {
        return new double[] {range.getMin() + (wanted ? (range.getMax() - range.getMin()) / Math.PI : 0)};
    }

    long points() {
        return across.getCount();
    }

    private boolean isEmpty() {
        return points() == 0;
    }

    /** How far from the left its data begins, so that panels with the same x axis can be set flush. */
    double indent(Graphics2D scratch) {
        if (isEmpty() || !panel.rows().isEmpty()) {
            return 0;
        }
        paint(scratch, 0);
        return chart.getScreenXFromChart(across.getMin());
    }

    void paint(Graphics2D graphics, int indent) {
        if (isEmpty()) {
            TextPainter.write(graphics, "There is nothing to draw.", TextPainter.MARGIN, 20, Chart.WIDTH);
            return;
        }
        int left = indent + TextPainter.column(graphics, panel.rows().stream().map(Panel.RowLabel::left), 270);
        int right = TextPainter.column(graphics, panel.rows().stream().map(Panel.RowLabel::right), 200);
        Graphics2D own = (Graphics2D) graphics.create();
        own.translate(left, 0);
        chart.paint(own, Chart.WIDTH - left - right, panel.height());
        own.dispose();
        int spacing = chart.getStyler().getXAxisTickMarkSpacingHint();
        chart.getStyler().setXAxisTickMarkSpacingHint(1); // or XChart puts every y of a low panel in its middle
        for (int row = 0; row < panel.rows().size(); row++) {
            double middle = chart.getScreenYFromChart(-row);
            TextPainter.write(
                    graphics, panel.rows().get(row).left(), TextPainter.MARGIN, middle, left - TextPainter.MARGIN);
            TextPainter.write(graphics, panel.rows().get(row).right(), Chart.WIDTH - right, middle, right);
        }
        chart.getStyler().setXAxisTickMarkSpacingHint(spacing);
    }

    private static void style(XYStyler style) {
        style.setLocale(Locale.US);
        style.setChartBackgroundColor(Color.WHITE)
                .setChartFontColor(TextPainter.DARK)
                .setChartTitleVisible(false)
                .setChartPadding(8)
                .setPlotBorderColor(new Color(0xCCCCCC))
                .setLegendFont(TextPainter.TEXT)
                .setLegendBorderColor(Color.WHITE)
                .setLegendPosition(Styler.LegendPosition.OutsideE)
                .setLegendSeriesLineLength(16);
        style.setAxisTitleFont(TextPainter.TEXT)
                .setAxisTickLabelsFont(TextPainter.TEXT.deriveFont(11f))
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

    private void add(Panel.Mark mark, AxisScale xRuler, AxisScale yRuler) {
        double[] x = mark.x().stream().mapToDouble(xRuler::place).toArray();
        double[] y = mark.y().stream().mapToDouble(yRuler::place).toArray();
        int[] kept = Downsampling.keep(x, y, mark.shape() == Panel.Shape.DOTS);
        if (kept.length == 0) {
            return;
        }
        Arrays.stream(kept).forEach(i -> {
            across.accept(x[i]);
            up.accept(y[i]);
        });
        String label = StringUtils.abbreviateMiddle(TextPainter.printable(mark.group()), "…", 34);
        boolean inLegend = panel.rows().isEmpty()
                && !label.isEmpty()
                && mark.shape() != Panel.Shape.BAND
                && named.size() < MOST_IN_LEGEND
                && named.add(mark.group());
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
            case DOTS -> // Once dots are thinned, their overlap says nothing about density.
                series.setXYSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.Scatter)
                        .setMarkerColor(x.length > Downsampling.MANY ? colour : faint(colour, 130));
            case JOINED_DOTS -> series.setLineColor(faint(colour, 170));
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
                        .setFillColor(faint(colour, mark.shape() == Panel.Shape.BAND ? 45 : 170));
        }
    }

    private static Color faint(Color colour, int alpha) {
        return new Color(colour.getRed(), colour.getGreen(), colour.getBlue(), alpha);
    }
}
