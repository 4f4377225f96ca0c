package dev.benchbook.chart;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import de.erichseifert.vectorgraphics2d.VectorGraphics2D;
import de.erichseifert.vectorgraphics2d.svg.SVGProcessor;
import de.erichseifert.vectorgraphics2d.util.PageSize;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.Displayable;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Require;
import dev.benchbook.model.Units;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.imageio.ImageIO;

/**
 * A chart that can be saved, and that displays in any notebook, even an untrusted or offline one. Its background is
 * white in dark themes too.
 */
public final class Chart implements Displayable {
    static final int WIDTH = 720;
    private static final int TITLE = 24;
    private static final int PIXELS_PER_POINT = 2;

    private final List<Panel> panels;

    /** Internal. */
    public Chart(List<? extends Panel> panels) {
        this.panels = List.copyOf(panels);
    }

    /** The same chart under another title. */
    public Chart title(String title) {
        return new Chart(Stream.concat(
                        panels.stream().limit(1).map(first -> switch (first) {
                            case Panel.Axes axes ->
                                new Panel.Axes(title, axes.x(), axes.y(), axes.rows(), axes.marks(), axes.height());
                            case Panel.Tiles tiles -> new Panel.Tiles(title, tiles.note(), tiles.tiles());
                        }),
                        panels.stream().skip(1))
                .toList());
    }

    /** The same chart with other axis labels, for example to add units. */
    public Chart axes(String xLabel, String yLabel) {
        return withAxes(x -> new Panel.Axis(xLabel, x.scale()), y -> new Panel.Axis(yLabel, y.scale()));
    }

    /** The same chart with a logarithmic x axis. Values of zero or less are left out. */
    public Chart logX() {
        return withAxes(Chart::logarithmic, y -> y);
    }

    /** The same chart with a logarithmic y axis. Values of zero or less are left out. */
    public Chart logY() {
        return withAxes(x -> x, Chart::logarithmic);
    }

    private static Panel.Axis logarithmic(Panel.Axis axis) {
        return axis.scale() == Panel.Scale.LINEAR ? new Panel.Axis(axis.label(), Panel.Scale.LOG) : axis;
    }

    private Chart withAxes(UnaryOperator<Panel.Axis> x, UnaryOperator<Panel.Axis> y) {
        return new Chart(panels.stream()
                .map(panel -> panel instanceof Panel.Axes axes
                        ? new Panel.Axes(
                                axes.title(),
                                x.apply(axes.x()),
                                axes.rows().isEmpty() ? y.apply(axes.y()) : axes.y(),
                                axes.rows(),
                                axes.marks(),
                                axes.height())
                        : panel)
                .toList());
    }

    /** This chart with another one under it. */
    public Chart above(Chart other) {
        return new Chart(Stream.concat(panels.stream(), other.panels.stream()).toList());
    }

    /** Saves the chart as SVG or PNG, depending on the file extension. */
    public void save(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        Require.that(
                name.endsWith(".svg") || name.endsWith(".png"),
                "A chart is saved as .svg or .png, and " + file + " is neither.");
        try {
            Drawing drawing = new Drawing();
            Files.write(file, name.endsWith(".svg") ? drawing.svg().getBytes(UTF_8) : drawing.png);
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot save the chart as " + file + " (" + e + "). Choose a folder that you can write.", e);
        }
    }

    private static int height(Panel panel) {
        return (panel.title().isEmpty() ? 0 : TITLE)
                + switch (panel) {
                    case Panel.Axes axes -> axes.height();
                    case Panel.Tiles tiles -> TextPainter.height(tiles);
                };
    }

    private final class Drawing {
        private final int height =
                Math.max(1, panels.stream().mapToInt(Chart::height).sum());
        private final IdentityHashMap<Panel, AxesPlot> plots = new IdentityHashMap<>();
        private final IdentityHashMap<Panel, Double> indents = new IdentityHashMap<>();
        private final byte[] png;

        Drawing() throws IOException {
            List<Panel.Axes> all = panels.stream()
                    .filter(Panel.Axes.class::isInstance)
                    .map(Panel.Axes.class::cast)
                    .toList();
            Palette palette = new Palette(all.stream()
                    .flatMap(axes -> axes.marks().stream())
                    .map(Panel.Mark::group)
                    .toList());
            all.forEach(axes -> plots.put(axes, new AxesPlot(axes, palette)));
            if (all.size() > 1 && all.stream().allMatch(axes -> axes.rows().isEmpty())) {
                plots.forEach((panel, plot) -> indents.put(
                        panel, plot.indent(new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB).createGraphics())));
            }
            BufferedImage image =
                    new BufferedImage(WIDTH * PIXELS_PER_POINT, height * PIXELS_PER_POINT, BufferedImage.TYPE_INT_RGB);
            Graphics2D graphics = image.createGraphics();
            graphics.scale(PIXELS_PER_POINT, PIXELS_PER_POINT);
            paint(graphics);
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            ImageIO.write(image, "png", out);
            png = out.toByteArray();
        }

        private void paint(Graphics2D graphics) {
            graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
            graphics.setRenderingHint(RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
            graphics.setColor(Color.WHITE);
            graphics.fillRect(0, 0, WIDTH, height);
            double widest = indents.values().stream()
                    .mapToDouble(Double::doubleValue)
                    .max()
                    .orElse(0);
            for (Panel panel : panels) {
                Graphics2D panelGraphics = (Graphics2D) graphics.create();
                TextPainter.write(
                        panelGraphics,
                        panel.title(),
                        TextPainter.MARGIN,
                        15,
                        WIDTH - 2 * TextPainter.MARGIN,
                        TextPainter.TEXT.deriveFont(Font.BOLD, 12.5f),
                        TextPainter.DARK);
                panelGraphics.translate(0, panel.title().isEmpty() ? 0 : TITLE);
                if (panel instanceof Panel.Tiles tiles) {
                    TextPainter.paint(panelGraphics, tiles);
                } else {
                    requireNonNull(plots.get(panel))
                            .paint(panelGraphics, (int) Math.round(widest - indents.getOrDefault(panel, 0.0)));
                }
                panelGraphics.dispose();
                graphics.translate(0, height(panel));
            }
        }

        String svg() throws IOException {
            String start = Units.format(
                    "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%1$d\" height=\"%2$d\" viewBox=\"0 0 %1$d %2$d\""
                            + " font-size=\"12\" font-family=\"DejaVu Sans,Verdana,sans-serif\">",
                    WIDTH, height);
            if (plots.values().stream().mapToLong(AxesPlot::points).sum()
                    > Downsampling.MANY) { // as shapes they would be megabytes
                return start + "<image width=\"100%\" height=\"100%\" href=\"data:image/png;base64,"
                        + Base64.getEncoder().encodeToString(png) + "\"/></svg>";
            }
            VectorGraphics2D graphics = new VectorGraphics2D();
            paint(graphics);
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            new SVGProcessor()
                    .getDocument(graphics.getCommands(), new PageSize(WIDTH, height))
                    .writeTo(out);
            // SVGProcessor sizes the page in millimetres, names Java's logical font and writes too many decimals.
            return Pattern.compile("<[^>]*>")
                    .matcher(out.toString(UTF_8).replaceFirst("(?s)^.*?<svg[^>]*>", start))
                    .replaceAll(tag -> Matcher.quoteReplacement(tag.group()
                            .replaceAll("(\\.\\d{2})\\d++(?![eE])", "$1")
                            .replaceAll("font-family:(&quot;|[^;])*", "font-family:DejaVu Sans,Verdana,sans-serif")));
        }
    }

    @Override
    public List<Bundle> render() {
        try {
            Drawing drawing = new Drawing();
            return List.of(new Bundle(
                    Map.of(
                            "image/svg+xml",
                            drawing.svg(),
                            "image/png",
                            Base64.getEncoder().encodeToString(drawing.png),
                            "text/plain",
                            toString()),
                    Map.of("image/png", Map.of("width", WIDTH, "height", drawing.height))));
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
