package dev.benchbook.chart;

import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The text and boxes that XChart does not draw. */
final class TextPainter {
    static final int MARGIN = 14;
    static final Color DARK = new Color(0x222222);
    static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 12);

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

    static int column(Graphics2D graphics, Stream<String> texts, int limit) {
        return texts.filter(text -> !text.isEmpty())
                .mapToInt(text -> Math.min(limit, (int) width(graphics, TEXT, text) + MARGIN + 2))
                .max()
                .orElse(0);
    }

    private static double width(Graphics2D graphics, Font font, String text) {
        return font.getStringBounds(text, graphics.getFontRenderContext()).getWidth();
    }

    static void write(Graphics2D graphics, String text, double left, double middle, double maxWidth) {
        write(graphics, text, left, middle, maxWidth, TEXT, DARK);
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

    static int height(Panel.Tiles panel) {
        return (int) panel.tiles().stream()
                        .mapToDouble(tile -> tile.top() + tile.height())
                        .max()
                        .orElse(-12)
                + 34;
    }

    static void paint(Graphics2D graphics, Panel.Tiles panel) {
        for (Panel.Tile tile : panel.tiles()) {
            Color fill = new Color(tile.fill());
            graphics.setColor(fill);
            graphics.fill(new Rectangle2D.Double(
                    tile.left(), tile.top() + 6, Math.max(0.4, tile.width() - 0.8), tile.height() - 0.8));
            boolean dark = 0.3 * fill.getRed() + 0.59 * fill.getGreen() + 0.11 * fill.getBlue() < 135;
            write(
                    graphics,
                    tile.text(),
                    tile.left() + 2,
                    tile.top() + 5.6 + tile.height() / 2,
                    tile.width() - 3,
                    TEXT.deriveFont(tile.height() < 24 || tile.width() < 60 ? 9.5f : 12f),
                    dark ? Color.WHITE : DARK);
        }
        write(
                graphics,
                panel.note(),
                MARGIN,
                height(panel) - 14,
                Chart.WIDTH - 2 * MARGIN,
                TEXT.deriveFont(10.5f),
                new Color(0x555555));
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
