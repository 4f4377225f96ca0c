package dev.benchbook.chart;

import dev.benchbook.failure.Require;
import dev.benchbook.text.Spelling;
import java.awt.Font;
import java.awt.GraphicsEnvironment;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import org.knowm.xchart.style.Styler.LegendPosition;

/**
 * A chart's size, font and legend. It is laid out in units of a twelfth of the font's size, and then scaled.
 *
 * @param width in points
 * @param height in points, or 0 to let the content decide
 */
record ChartStyle(double width, double height, String family, double points, String legend) {
    static final ChartStyle SCREEN = new ChartStyle(Chart.WIDTH, 0, Font.SANS_SERIF, 12, "right");

    private static final String NO_LEGEND = "none";
    private static final Map<String, LegendPosition> LEGENDS = Map.of(
            "right",
            LegendPosition.OutsideE,
            "below",
            LegendPosition.OutsideS,
            "top left",
            LegendPosition.InsideNW,
            "top right",
            LegendPosition.InsideNE,
            "bottom left",
            LegendPosition.InsideSW,
            "bottom right",
            LegendPosition.InsideSE,
            NO_LEGEND,
            LegendPosition.OutsideE);

    ChartStyle withSize(double newWidth, double newHeight) {
        Require.that(
                newWidth >= 72 && newWidth <= 2880 && newHeight >= 72 && newHeight <= 2880,
                "A chart's width and height are in points, from 72 to 2880. An inch is 72, and a centimetre 28.3.");
        return new ChartStyle(newWidth, newHeight, family, points, legend);
    }

    ChartStyle withFont(String name, double size) {
        List<String> installed =
                List.of(GraphicsEnvironment.getLocalGraphicsEnvironment().getAvailableFontFamilyNames(Locale.ROOT));
        String found =
                installed.stream().filter(name::equalsIgnoreCase).findFirst().orElse("");
        Require.that(
                !found.isEmpty(),
                "This machine has no font \"" + name + "\"." + Spelling.suggestion(name, installed)
                        + " Install it, or choose Serif, SansSerif or Monospaced.");
        Require.that(size >= 5 && size <= 48, "A font's size is in points, from 5 to 48.");
        return new ChartStyle(width, height, found, size, legend);
    }

    ChartStyle withLegend(String place) {
        Require.that(
                LEGENDS.containsKey(place),
                "A legend cannot be placed \"" + place + "\". Choose one of: "
                        + String.join(", ", new TreeSet<>(LEGENDS.keySet())) + ".");
        return new ChartStyle(width, height, family, points, place);
    }

    /** Points to a unit of layout. */
    double scale() {
        return points / 12;
    }

    int layoutWidth() {
        return (int) Math.round(width / scale());
    }

    /** In units of layout. */
    Font font() {
        return new Font(family, Font.PLAIN, 12);
    }

    /** The value of font-family in an SVG file, with the fonts that are closest to what Java measured. */
    String svgFamily() {
        return switch (family) {
            case Font.SANS_SERIF, Font.DIALOG -> "DejaVu Sans,Verdana,sans-serif";
            case Font.SERIF -> "DejaVu Serif,Georgia,serif";
            case Font.MONOSPACED, Font.DIALOG_INPUT -> "DejaVu Sans Mono,monospace";
            default -> "'" + family.replaceAll("[^\\p{L}\\p{N} .-]", "") + "',sans-serif";
        };
    }

    boolean hasLegend() {
        return !legend.equals(NO_LEGEND);
    }

    LegendPosition legendPosition() {
        return LEGENDS.getOrDefault(legend, LegendPosition.OutsideE);
    }
}
