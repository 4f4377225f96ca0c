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

    /** XML has no way to write most control characters. */
    static String printable(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cs}\\uFFFE\\uFFFF]", " ");
    }

    static String shortened(String text, int most) {
        return text.codePointCount(0, text.length()) <= most
                ? text
                : text.substring(0, text.offsetByCodePoints(0, most - 1)) + "…";
    }

    static int column(Graphics2D graphics, Stream<String> texts, int most) {
        return texts.filter(text -> !text.isEmpty())
                .mapToInt(text -> Math.min(most, (int) width(graphics, TEXT, text) + MARGIN + 2))
                .max()
                .orElse(0);
    }

    private static double width(Graphics2D graphics, Font font, String text) {
        return font.getStringBounds(text, graphics.getFontRenderContext()).getWidth();
    }

    static void write(Graphics2D graphics, String text, double left, double middle, double room) {
        write(graphics, text, left, middle, room, TEXT, DARK);
    }

    /** Writes as much of the text as there is room for. */
    static void write(
            Graphics2D graphics, String text, double left, double middle, double room, Font font, Color colour) {
        for (int most = Math.min(200, text.length()); most > Math.min(3, text.length() - 1) && most > 0; most--) {
            String shown = shortened(printable(text), most);
            if (width(graphics, font, shown) <= room) {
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

    /** The colour that is this share of the way from one to another. */
    static int blend(int from, int to, double share) {
        return IntStream.of(0, 8, 16)
                .map(shift ->
                        (int) Math.round((from >> shift & 0xff) * (1 - share) + (to >> shift & 0xff) * share) << shift)
                .sum();
    }
}
