package dev.benchbook.treatment;

import dev.benchbook.chart.Panel;
import dev.benchbook.system.jvm.ObjectLayout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Draws an object with a row for each cache line. */
final class ObjectPicture {
    private static final int MOST_LINES = 16;
    private static final double LEFT = 14;
    private static final double LABEL_WIDTH = 56;
    private static final double LINE_WIDTH = 636;
    private static final double ROW = 34;
    private static final double ROW_GAP = 4;
    private static final int HEADER = 0xBBBBBB;
    private static final int PLAIN = 0xCFE5F3;
    private static final int VOLATILE = 0xD55E00;
    private static final int PADDING = 0xF0F0F0;

    private ObjectPicture() {}

    static Panel of(ObjectLayout layout, String conditions, int line) {
        List<Panel.Tile> tiles = new ArrayList<>();
        int lines = Math.min(MOST_LINES, Math.ceilDiv(layout.size(), line));
        Map<Integer, Long> volatiles = layout.fields().stream()
                .filter(ObjectLayout.Field::isVolatile)
                .collect(Collectors.groupingBy(field -> field.offset() / line, Collectors.counting()));
        for (int row = 0; row < lines; row++) {
            tiles.add(new Panel.Tile(
                    LEFT,
                    row * (ROW + ROW_GAP),
                    LABEL_WIDTH - 4,
                    ROW,
                    volatiles.getOrDefault(row, 0L) > 1 ? 0x444444 : 0xFFFFFF,
                    "byte " + row * line));
        }
        add(tiles, 0, layout.header(), HEADER, "header", line);
        int end = layout.header();
        for (ObjectLayout.Field field : layout.fields()) {
            add(tiles, end, field.offset(), PADDING, "padding", line);
            end = field.offset() + field.size();
            add(tiles, field.offset(), end, field.isVolatile() ? VOLATILE : PLAIN, field.name(), line);
        }
        add(tiles, end, layout.size(), PADDING, "padding", line);
        return new Panel.Tiles(
                layout.name() + ": " + layout.size() + " bytes"
                        + (layout.size() > lines * line ? ", of which " + lines * line + " are drawn" : "")
                        + conditions,
                "A row is a cache line"
                        + (layout.alignment() < line
                                ? " if the object starts on one; it starts at any multiple of " + layout.alignment()
                                        + " bytes."
                                : ".")
                        + (volatiles.isEmpty()
                                ? ""
                                : " Orange is volatile"
                                        + (Collections.max(volatiles.values()) > 1
                                                ? ", and a dark row has several such."
                                                : ".")),
                tiles);
    }

    /** A tile for each line that these bytes are in. */
    private static void add(List<Panel.Tile> tiles, int from, int to, int fill, String text, int line) {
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
}
