package dev.benchbook.treatment;

import dev.benchbook.chart.Panel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** The tiles of a picture that has a row for each cache line. */
final class CacheLines {
    static final int PLAIN = 0xCFE5F3;
    static final int MARKED = 0xD55E00;
    static final int UNUSED = 0xF0F0F0;
    private static final int MOST_LINES = 16;
    private static final double LEFT = 14;
    private static final double LABEL_WIDTH = 56;
    private static final double LINE_WIDTH = 636;
    private static final double ROW = 34;
    private static final double ROW_GAP = 4;

    final List<Panel.Tile> tiles = new ArrayList<>();
    private final int line;

    CacheLines(int line) {
        this.line = line;
    }

    /** Labels the rows that so many bytes take. */
    void addRows(int bytes, IntPredicate dark) {
        for (int row = 0; row < Math.min(MOST_LINES, Math.ceilDiv(bytes, line)); row++) {
            tiles.add(new Panel.Tile(
                    LEFT,
                    row * (ROW + ROW_GAP),
                    LABEL_WIDTH - 4,
                    ROW,
                    dark.test(row) ? 0x444444 : 0xFFFFFF,
                    "byte " + row * line));
        }
    }

    /** Adds a tile for each line that these bytes are in. */
    void add(int from, int to, int fill, String text) {
        for (int start = from; start < Math.min(to, MOST_LINES * line); start += line - start % line) {
            int row = start / line;
            tiles.add(new Panel.Tile(
                    LEFT + LABEL_WIDTH + LINE_WIDTH * (start % line) / line,
                    row * (ROW + ROW_GAP),
                    LINE_WIDTH * Math.min(to - start, line - start % line) / line,
                    ROW,
                    fill,
                    text));
        }
    }

    /** Such as "2000 bytes, of which 1024 are drawn". */
    String size(int bytes) {
        return bytes + " bytes" + (bytes > MOST_LINES * line ? ", of which " + MOST_LINES * line + " are drawn" : "");
    }
}
