package dev.benchbook.chart;

import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;

/** The text and boxes that XChart does not draw. */
final class TextPainter {
    static final int MARGIN = 14;
    static final Color DARK = new Color(0x222222);

    private static final float NOTE_SIZE = 10.5f;
    private static final int NOTE_LINE = 14;

    private TextPainter() {}

    /** Replaces control characters with spaces, since XML cannot represent most of them. */
    static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cs}\\uFFFE\\uFFFF]", " ");
    }

    static String shortened(String text, int limit) {
        return text.codePointCount(0, text.length()) <= limit
                ? text
                : text.substring(0, text.offsetByCodePoints(0, limit - 1)) + "…";
    }

    static int column(Graphics2D graphics, Font font, Stream<String> texts, int limit) {
        return texts.filter(text -> !text.isEmpty())
                .mapToInt(text -> Math.min(limit, (int) width(graphics, font, text) + MARGIN + 2))
                .max()
                .orElse(0);
    }

    private static double width(Graphics2D graphics, Font font, String text) {
        return font.getStringBounds(text, graphics.getFontRenderContext()).getWidth();
    }

    static void write(Graphics2D graphics, String text, double left, double middle, double maxWidth, Font font) {
        write(graphics, text, left, middle, maxWidth, font, DARK);
    }

    /** Draws the text, truncated to {@code maxWidth}. */
    static void write(
            Graphics2D graphics, String text, double left, double middle, double maxWidth, Font font, Color colour) {
        for (int limit = Math.min(200, text.length()); limit > Math.min(3, text.length() - 1) && limit > 0; limit--) {
            String shown = shortened(printable(text), limit);
            if (width(graphics, font, shown) <= maxWidth) {
                graphics.setFont(font);
                graphics.setColor(colour);
                graphics.drawString(shown, (float) left, (float) (middle + 0.36 * font.getSize2D()));
                return;
            }
        }
    }

    private static int bottom(Panel.Tiles panel) {
        return (int) panel.tiles().stream()
                .mapToDouble(tile -> tile.top() + tile.height())
                .max()
                .orElse(-12);
    }

    /** The note, wrapped for the font that the graphics has. */
    private static List<String> lines(Graphics2D graphics, String note, int width) {
        Font font = graphics.getFont().deriveFont(NOTE_SIZE);
        for (int characters = Math.min(note.length(), width / 3); ; characters--) {
            List<String> lines =
                    WordUtils.wrap(note, characters, "\n", true).lines().toList();
            if (characters <= 1 || lines.stream().allMatch(line -> width(graphics, font, line) <= width - 2 * MARGIN)) {
                return lines;
            }
        }
    }

    static int height(Graphics2D graphics, Panel.Tiles panel, int width) {
        return bottom(panel)
                + 20
                + NOTE_LINE * Math.max(1, lines(graphics, panel.note(), width).size());
    }

    static void paint(Graphics2D graphics, Panel.Tiles panel, ChartStyle style) {
        double stretch = (style.layoutWidth() - 2.0 * MARGIN) / (Chart.WIDTH - 2 * MARGIN);
        for (Panel.Tile tile : panel.tiles()) {
            Color fill = new Color(tile.fill());
            double left = MARGIN + (tile.left() - MARGIN) * stretch;
            double width = tile.width() * stretch;
            graphics.setColor(fill);
            graphics.fill(
                    new Rectangle2D.Double(left, tile.top() + 6, Math.max(0.4, width - 0.8), tile.height() - 0.8));
            boolean dark = 0.3 * fill.getRed() + 0.59 * fill.getGreen() + 0.11 * fill.getBlue() < 135;
            write(
                    graphics,
                    tile.text(),
                    left + 2,
                    tile.top() + 5.6 + tile.height() / 2,
                    width - 3,
                    style.font().deriveFont(tile.height() < 24 || width < 60 ? 9.5f : 12f),
                    dark ? Color.WHITE : DARK);
        }
        int middle = bottom(panel) + 20;
        for (String line : lines(graphics, panel.note(), style.layoutWidth())) {
            write(
                    graphics,
                    line,
                    MARGIN,
                    middle,
                    style.layoutWidth() - 2 * MARGIN,
                    style.font().deriveFont(NOTE_SIZE),
                    new Color(0x555555));
            middle += NOTE_LINE;
        }
    }

    /** Interpolates linearly between two RGB colours. */
    static int blend(int from, int to, double fraction) {
        return IntStream.of(0, 8, 16)
                .map(shift ->
                        (int) Math.round((from >> shift & 0xff) * (1 - fraction) + (to >> shift & 0xff) * fraction)
                                << shift)
                .sum();
    }
}
