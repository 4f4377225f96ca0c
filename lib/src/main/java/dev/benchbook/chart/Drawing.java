package dev.benchbook.chart;

import static java.util.Objects.requireNonNull;

import de.rototor.pdfbox.graphics2d.PdfBoxGraphics2D;
import dev.benchbook.failure.Require;
import dev.benchbook.text.Json;
import dev.benchbook.text.Units;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.List;
import javax.imageio.ImageIO;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.common.PDRectangle;

/** A chart's panels, laid out one under the other, and written as PNG, SVG or PDF. */
final class Drawing {
    private static final int TITLE = 24;
    private static final int LEAST_PIXELS = 1440;
    private static final int LEAST_WIDTH = 240;
    private static final int LEAST_PANEL_HEIGHT = 80;

    private final List<Panel> panels;
    private final ChartStyle style;
    private final int width;
    private final int height;
    private final IdentityHashMap<Panel, Integer> heights = new IdentityHashMap<>();
    private final IdentityHashMap<Panel, AxesPlot> plots = new IdentityHashMap<>();
    private final IdentityHashMap<Panel, Double> indents = new IdentityHashMap<>();

    Drawing(List<Panel> panels, ChartStyle style) {
        this.panels = panels;
        this.style = style;
        width = style.layoutWidth();
        Require.that(width >= LEAST_WIDTH, tooSmall("wide"));
        List<Panel.Axes> all = panels.stream()
                .filter(Panel.Axes.class::isInstance)
                .map(Panel.Axes.class::cast)
                .toList();
        Graphics2D scratch = prepared(new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB).createGraphics());
        for (Panel panel : panels) {
            heights.put(
                    panel,
                    switch (panel) {
                        case Panel.Axes axes -> AxesPlot.preferredHeight(axes, style);
                        case Panel.Tiles tiles -> TextPainter.height(scratch, tiles, width);
                    });
        }
        if (style.height() > 0) {
            fit(all, (int) Math.round(style.height() / style.scale()));
        }
        height = Math.max(totalHeight(), (int) Math.round(style.height() / style.scale()));
        Palette palette = new Palette(all.stream()
                .flatMap(axes -> axes.marks().stream())
                .map(Panel.Mark::group)
                .toList());
        all.forEach(axes -> plots.put(axes, new AxesPlot(axes, palette, style, heightOf(axes))));
        if (all.size() > 1 && all.stream().allMatch(axes -> axes.rows().isEmpty())) {
            plots.forEach((panel, plot) -> indents.put(panel, plot.indent(scratch)));
        }
    }

    private String tooSmall(String how) {
        return "The chart is not " + how + " enough for its content in a font of " + Units.figure(style.points())
                + " points. Give it a larger size(width, height), or a smaller font(family, points).";
    }

    /** Shares the height that titles and notes leave among the panels with axes. */
    private void fit(List<Panel.Axes> all, int wanted) {
        int preferred = all.stream().mapToInt(this::heightOf).sum();
        int room = wanted - (totalHeight() - preferred);
        Require.that(room >= 0, tooSmall("high"));
        for (Panel.Axes axes : all) {
            heights.put(axes, heightOf(axes) * room / preferred);
            Require.that(
                    heightOf(axes) >= Math.max(LEAST_PANEL_HEIGHT, AxesPlot.leastHeight(axes, style)),
                    tooSmall("high"));
        }
    }

    private int heightOf(Panel panel) {
        return requireNonNull(heights.get(panel));
    }

    private static int titleHeight(Panel panel) {
        return panel.title().isEmpty() ? 0 : TITLE;
    }

    private int totalHeight() {
        return Math.max(
                1,
                panels.stream()
                        .mapToInt(panel -> titleHeight(panel) + heightOf(panel))
                        .sum());
    }

    int widthInPoints() {
        return (int) Math.round(style.width());
    }

    int heightInPoints() {
        return (int) Math.round(height * style.scale());
    }

    private Graphics2D prepared(Graphics2D graphics) {
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.setRenderingHint(RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
        graphics.setFont(style.font());
        return graphics;
    }

    private void paint(Graphics2D graphics) {
        prepared(graphics).setColor(Color.WHITE);
        graphics.fillRect(0, 0, width + 1, height + 1);
        double widest =
                indents.values().stream().mapToDouble(Double::doubleValue).max().orElse(0);
        for (Panel panel : panels) {
            Graphics2D panelGraphics = (Graphics2D) graphics.create();
            TextPainter.write(
                    panelGraphics,
                    panel.title(),
                    TextPainter.MARGIN,
                    15,
                    width - 2 * TextPainter.MARGIN,
                    style.font().deriveFont(Font.BOLD, 12.5f),
                    TextPainter.DARK);
            panelGraphics.translate(0, titleHeight(panel));
            if (panel instanceof Panel.Tiles tiles) {
                TextPainter.paint(panelGraphics, tiles, style);
            } else {
                requireNonNull(plots.get(panel))
                        .paint(panelGraphics, (int) Math.round(widest - indents.getOrDefault(panel, 0.0)));
            }
            panelGraphics.dispose();
            graphics.translate(0, titleHeight(panel) + heightOf(panel));
        }
    }

    byte[] png() throws IOException {
        double pixels = Math.max(2 * style.scale(), (double) LEAST_PIXELS / width);
        BufferedImage image = new BufferedImage(
                (int) Math.round(width * pixels), (int) Math.round(height * pixels), BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.scale(pixels, pixels);
        paint(graphics);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ImageIO.write(image, "png", out);
        return out.toByteArray();
    }

    /** Its text is outlines, so it needs no font. */
    byte[] pdf() throws IOException {
        try (PDDocument document = new PDDocument()) {
            PDRectangle size = new PDRectangle((float) style.width(), (float) (height * style.scale()));
            PdfBoxGraphics2D graphics = new PdfBoxGraphics2D(document, size);
            graphics.scale(style.scale(), style.scale());
            paint(graphics);
            graphics.dispose();
            PDPage page = new PDPage(size);
            document.addPage(page);
            try (PDPageContentStream content = new PDPageContentStream(document, page)) {
                content.drawForm(graphics.getXFormObject());
            }
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            document.save(out);
            return out.toByteArray();
        }
    }

    /** Holds the bitmap if the points are so many that their shapes would take megabytes. */
    String svg(byte[] png) throws IOException {
        SvgFile file = new SvgFile(widthInPoints(), heightInPoints(), width, height, style.svgFamily());
        return plots.values().stream().mapToLong(AxesPlot::points).sum() > Downsampling.MANY
                ? file.ofBitmap(png)
                : file.ofShapes(this::paint, Json.fingerprint(png));
    }
}
