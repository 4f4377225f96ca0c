package dev.benchbook.chart;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import org.knowm.xchart.AnnotationText;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYSeries;
import org.knowm.xchart.style.Styler;
import org.knowm.xchart.style.XYStyler;
import org.knowm.xchart.style.markers.Marker;
import org.knowm.xchart.style.markers.SeriesMarkers;

/** Gives every panel the same look. The background is opaque, so that it reads in dark themes too. */
final class Plot {
    /** Okabe and Ito's palette, which readers with any kind of colour blindness can tell apart. */
    private static final List<Integer> PALETTE =
            List.of(0x666666, 0x0072B2, 0xD55E00, 0x009E73, 0xCC79A7, 0xE69F00, 0x56B4E9);

    private static final List<Marker> MARKERS =
            List.of(SeriesMarkers.CIRCLE, SeriesMarkers.SQUARE, SeriesMarkers.TRIANGLE_UP, SeriesMarkers.DIAMOND);
    private static final Color INK = new Color(0x222222);
    private static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 12);

    private Plot() {}

    static int height(Panel panel) {
        return panel.rows().isEmpty() ? 250 : 105 + 55 * panel.rows().size();
    }

    static XYChart of(Panel panel, int width) {
        XYChart chart = new XYChart(width, height(panel));
        chart.setTitle(panel.title());
        chart.setXAxisTitle(panel.xLabel());
        chart.setYAxisTitle(panel.yLabel());
        style(chart.getStyler());
        chart.getStyler()
                .setLegendVisible(
                        panel.marks().stream().anyMatch(mark -> !mark.name().isEmpty()));
        panel.marks().stream().filter(mark -> !mark.x().isEmpty()).forEach(mark -> add(chart, mark));
        DoubleSummaryStatistics x = panel.marks().stream()
                .flatMap(mark -> mark.x().stream())
                .mapToDouble(Double::doubleValue)
                .summaryStatistics();
        if (panel.rows().isEmpty()
                && panel.marks().stream()
                        .flatMap(mark -> mark.x().stream())
                        .allMatch(value -> value == Math.rint(value))) {
            chart.getStyler().setXAxisTickMarkSpacingHint((int)
                    Math.max(70, 0.7 * width / Math.max(1, x.getMax() - x.getMin())));
        }
        if (!panel.rows().isEmpty()) {
            chart.getStyler()
                    .setYAxisMin(0.6 - panel.rows().size())
                    .setYAxisMax(0.65)
                    .setYAxisTicksVisible(false)
                    .setPlotGridHorizontalLinesVisible(false);
            for (int row = 0; row < panel.rows().size(); row++) {
                chart.addAnnotation(
                        new AnnotationText(panel.rows().get(row), (x.getMin() + x.getMax()) / 2, 0.45 - row, false));
            }
        }
        return chart;
    }

    private static void style(XYStyler style) {
        style.setLocale(Locale.US);
        style.setChartBackgroundColor(Color.WHITE)
                .setChartFontColor(INK)
                .setChartTitleFont(TEXT.deriveFont(Font.BOLD, 13f))
                .setChartPadding(8)
                .setPlotBorderColor(new Color(0xCCCCCC))
                .setLegendFont(TEXT)
                .setLegendBorderColor(Color.WHITE)
                .setLegendPosition(Styler.LegendPosition.OutsideE)
                .setAnnotationTextFont(TEXT)
                .setAnnotationTextFontColor(INK);
        style.setAxisTitleFont(TEXT)
                .setAxisTickLabelsFont(TEXT.deriveFont(11f))
                .setAxisTickLabelsColor(INK)
                .setAxisTicksLineVisible(false)
                .setAxisTicksMarksVisible(false)
                .setPlotTicksMarksVisible(false)
                .setPlotGridLinesColor(new Color(0xEBEBEB))
                .setPlotGridLinesStroke(new BasicStroke(1));
        style.setDecimalPattern("#,##0.######");
        style.setMarkerSize(8);
    }

    private static void add(XYChart chart, Panel.Mark mark) {
        XYSeries series = chart.addSeries(
                mark.name().isEmpty() ? "\0" + chart.getSeriesMap().size() : mark.name(), mark.x(), mark.y());
        Color colour = mark.colour() == Panel.NEUTRAL
                ? new Color(0x999999)
                : new Color(PALETTE.get(mark.colour() % PALETTE.size()));
        Color faint = new Color(colour.getRed(), colour.getGreen(), colour.getBlue(), 120);
        series.setShowInLegend(!mark.name().isEmpty());
        series.setLineColor(colour).setLineStyle(new BasicStroke(1));
        series.setMarkerColor(colour).setMarker(MARKERS.get(Math.max(0, mark.colour()) % MARKERS.size()));
        switch (mark.shape()) {
            case DOTS ->
                series.setXYSeriesRenderStyle(XYSeries.XYSeriesRenderStyle.Scatter)
                        .setMarkerColor(faint);
            case JOINED_DOTS -> series.setLineColor(faint);
            case INTERVAL ->
                series.setMarker(SeriesMarkers.NONE)
                        .setLineStyle(new BasicStroke(4, BasicStroke.CAP_BUTT, BasicStroke.JOIN_BEVEL));
            case ESTIMATE -> series.setMarker(SeriesMarkers.CIRCLE).setMarkerColor(INK);
            case RULE -> series.setMarker(SeriesMarkers.NONE);
        }
    }
}
