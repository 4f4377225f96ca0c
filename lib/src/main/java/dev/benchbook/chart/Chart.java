package dev.benchbook.chart;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.benchbook.display.Bundle;
import dev.benchbook.display.Displayable;
import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.WholeFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A chart that can be saved, and that displays in any notebook, even an untrusted or offline one. Its background is
 * white in dark themes too.
 */
public final class Chart implements Displayable {
    static final int WIDTH = 720;

    private final List<Panel> panels;
    private final ChartStyle style;

    /** Internal. */
    public Chart(List<? extends Panel> panels) {
        this(panels, ChartStyle.SCREEN);
    }

    private Chart(List<? extends Panel> panels, ChartStyle style) {
        this.panels = List.copyOf(panels);
        this.style = style;
    }

    List<Panel> panels() {
        return panels;
    }

    /** The same chart under another title. */
    public Chart title(String title) {
        return new Chart(
                Stream.concat(
                                panels.stream().limit(1).map(first -> switch (first) {
                                    case Panel.Axes axes ->
                                        new Panel.Axes(
                                                title, axes.x(), axes.y(), axes.rows(), axes.marks(), axes.height());
                                    case Panel.Tiles tiles -> new Panel.Tiles(title, tiles.note(), tiles.tiles());
                                }),
                                panels.stream().skip(1))
                        .toList(),
                style);
    }

    /** The same chart with other axis labels, for example to add units. */
    public Chart axes(String xLabel, String yLabel) {
        return withAxes(_ -> true, x -> x.withLabel(xLabel), y -> y.withLabel(yLabel));
    }

    /** The same chart with a logarithmic x axis. Values of zero or less are left out. */
    public Chart logX() {
        return withAxes(_ -> true, Chart::logarithmic, y -> y);
    }

    /** The same chart with a logarithmic y axis. Values of zero or less are left out. */
    public Chart logY() {
        return withAxes(_ -> true, x -> x, Chart::logarithmic);
    }

    /** The same chart with a linear x axis. */
    public Chart linearX() {
        return withAxes(_ -> true, Chart::linear, y -> y);
    }

    /** The same chart with a linear y axis. */
    public Chart linearY() {
        return withAxes(_ -> true, x -> x, Chart::linear);
    }

    /** The same chart with an x axis from one value to another, in its first panel and in those that share the axis. */
    public Chart xRange(double from, double to) {
        boolean rows = !firstAxes().rows().isEmpty();
        return withAxes(axes -> axes.rows().isEmpty() != rows, x -> x.withRange(from, to), y -> y);
    }

    /** The same chart with a y axis from one value to another, in its first panel. */
    public Chart yRange(double from, double to) {
        Panel.Axes first = firstAxes();
        Require.that(first.rows().isEmpty(), "This chart has its values along the x axis. Use xRange.");
        return withAxes(first::equals, x -> x, y -> y.withRange(from, to));
    }

    /** The same chart in this size, in points. A column of a paper is about 240 wide, and needs a smaller {@link #font}. */
    public Chart size(double width, double height) {
        return new Chart(panels, style.withSize(width, height));
    }

    /** The same chart in an installed font, or in "Serif", "SansSerif" or "Monospaced". Its text is 12 points unless set. */
    public Chart font(String family, double points) {
        return new Chart(panels, style.withFont(family, points));
    }

    /** The same chart with its legend "right", "below", "top left", "top right", "bottom left", "bottom right" or "none". */
    public Chart legend(String place) {
        return new Chart(panels, style.withLegend(place));
    }

    private Panel.Axes firstAxes() {
        return panels.stream()
                .filter(Panel.Axes.class::isInstance)
                .map(Panel.Axes.class::cast)
                .findFirst()
                .orElseThrow(() -> new BenchbookException("This chart has no axes, so it takes no range."));
    }

    private static Panel.Axis linear(Panel.Axis axis) {
        return axis.scale() == Panel.Scale.TIME ? axis : axis.withScale(Panel.Scale.LINEAR);
    }

    private static Panel.Axis logarithmic(Panel.Axis axis) {
        return axis.scale() == Panel.Scale.LINEAR ? axis.withScale(Panel.Scale.LOG) : axis;
    }

    private Chart withAxes(Predicate<Panel.Axes> which, UnaryOperator<Panel.Axis> x, UnaryOperator<Panel.Axis> y) {
        return new Chart(
                panels.stream()
                        .map(panel -> panel instanceof Panel.Axes axes && which.test(axes)
                                ? new Panel.Axes(
                                        axes.title(),
                                        x.apply(axes.x()),
                                        axes.rows().isEmpty() ? y.apply(axes.y()) : axes.y(),
                                        axes.rows(),
                                        axes.marks(),
                                        axes.height())
                                : panel)
                        .toList(),
                style);
    }

    /** Internal. This chart with another one under it. */
    public Chart above(Chart other) {
        return new Chart(Stream.concat(panels.stream(), other.panels.stream()).toList(), style);
    }

    /** Saves the chart as SVG, PNG or PDF, depending on the file extension. */
    public void save(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        Require.that(
                name.matches("(?s).*\\.(svg|png|pdf)"),
                "A chart is saved as .pdf, .svg or .png, and " + file + " is none of those.");
        try {
            Drawing drawing = new Drawing(panels, style);
            WholeFile.save(
                    file,
                    name.endsWith(".pdf")
                            ? drawing.pdf()
                            : name.endsWith(".png")
                                    ? drawing.png()
                                    : drawing.svg(drawing.png()).getBytes(UTF_8));
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot save the chart as " + file + " (" + WholeFile.reason(e)
                            + "). Any earlier file is unchanged. Choose a folder that you can write, and that has room.",
                    e);
        }
    }

    @Override
    public List<Bundle> render() {
        try {
            Drawing drawing = new Drawing(panels, style);
            byte[] png = drawing.png();
            return List.of(new Bundle(
                    Map.of(
                            "image/svg+xml",
                            drawing.svg(png),
                            "image/png",
                            Base64.getEncoder().encodeToString(png),
                            "text/plain",
                            toString()),
                    Map.of("image/png", Map.of("width", drawing.widthInPoints(), "height", drawing.heightInPoints()))));
        } catch (IOException | LinkageError | InternalError e) {
            return Bundle.text(
                            "The chart cannot be drawn (" + e
                                    + "). Java needs fontconfig and a font: on Debian, install fontconfig and fonts-dejavu-core.")
                    .render();
        }
    }

    @Override
    public String toString() {
        return "Chart: "
                + panels.stream()
                        .map(Panel::title)
                        .filter(title -> !title.isEmpty())
                        .collect(joining("; "));
    }
}
