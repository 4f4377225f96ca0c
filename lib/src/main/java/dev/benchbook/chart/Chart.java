package dev.benchbook.chart;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import de.erichseifert.vectorgraphics2d.VectorGraphics2D;
import de.erichseifert.vectorgraphics2d.svg.SVGProcessor;
import de.erichseifert.vectorgraphics2d.util.PageSize;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.Displayable;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Require;
import dev.benchbook.model.Units;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.imageio.ImageIO;

/** A picture that shows in any notebook, trusted or not and offline, and that can be saved. */
public final class Chart implements Displayable {
    private static final int WIDTH = 720;
    private static final int PIXELS_PER_POINT = 2;

    private final List<Panel> panels;

    /** Internal. */
    public Chart(List<Panel> panels) {
        this.panels = List.copyOf(panels);
    }

    /** Saves the chart as SVG or PNG, by the ending of the name. */
    public void save(Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        Require.that(
                name.endsWith(".svg") || name.endsWith(".png"),
                "A chart is saved as .svg or .png, and " + file + " is neither.");
        try {
            Files.write(file, name.endsWith(".svg") ? svg().getBytes(UTF_8) : png());
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot save the chart as " + file + " (" + e + "). Choose a folder that you can write.", e);
        }
    }

    private int height() {
        return Math.max(1, panels.stream().mapToInt(Plot::height).sum());
    }

    private void paint(Graphics2D graphics) {
        for (Panel panel : panels) {
            Graphics2D own = (Graphics2D) graphics.create();
            Plot.of(panel, WIDTH).paint(own, WIDTH, Plot.height(panel));
            own.dispose();
            graphics.translate(0, Plot.height(panel));
        }
    }

    private byte[] png() throws IOException {
        BufferedImage image =
                new BufferedImage(WIDTH * PIXELS_PER_POINT, height() * PIXELS_PER_POINT, BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.scale(PIXELS_PER_POINT, PIXELS_PER_POINT);
        paint(graphics);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ImageIO.write(image, "png", out);
        return out.toByteArray();
    }

    private String svg() throws IOException {
        VectorGraphics2D graphics = new VectorGraphics2D();
        paint(graphics);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        new SVGProcessor()
                .getDocument(graphics.getCommands(), new PageSize(WIDTH, height()))
                .writeTo(out);
        // The library sizes the page in millimetres, and writes far more digits than a screen has use for.
        return out.toString(UTF_8)
                .replaceFirst(
                        "(?s)^.*?<svg[^>]*>",
                        Units.format(
                                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%1$d\" height=\"%2$d\" viewBox=\"0 0 %1$d %2$d\">",
                                WIDTH, height()))
                .replaceAll("(\\.\\d{2})\\d++(?![eE])", "$1");
    }

    @Override
    public List<Bundle> render() {
        try {
            return List.of(new Bundle(
                    Map.of(
                            "image/svg+xml",
                            svg(),
                            "image/png",
                            Base64.getEncoder().encodeToString(png()),
                            "text/plain",
                            toString()),
                    Map.of("image/png", Map.of("width", WIDTH, "height", height()))));
        } catch (IOException | LinkageError | InternalError e) {
            return Bundle.text(
                            "The chart cannot be drawn (" + e
                                    + "). Java needs fontconfig and a font: on Debian, install fontconfig and fonts-dejavu-core.")
                    .render();
        }
    }

    @Override
    public String toString() {
        return "Chart: " + panels.stream().map(Panel::title).collect(joining("; "));
    }
}
