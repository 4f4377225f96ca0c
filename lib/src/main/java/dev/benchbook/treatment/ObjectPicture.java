package dev.benchbook.treatment;

import dev.benchbook.chart.Panel;
import dev.benchbook.system.jvm.ObjectLayout;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Collectors;

/** Draws an object with a row for each cache line. */
final class ObjectPicture {
    private static final int HEADER = 0xBBBBBB;

    private ObjectPicture() {}

    static Panel of(ObjectLayout layout, String conditions, int line) {
        CacheLines lines = new CacheLines(line);
        Map<Integer, Long> volatiles = layout.fields().stream()
                .filter(ObjectLayout.Field::isVolatile)
                .collect(Collectors.groupingBy(field -> field.offset() / line, Collectors.counting()));
        lines.addRows(layout.size(), row -> volatiles.getOrDefault(row, 0L) > 1);
        lines.add(0, layout.header(), HEADER, "header");
        int end = layout.header();
        for (ObjectLayout.Field field : layout.fields()) {
            lines.add(end, field.offset(), CacheLines.UNUSED, "padding");
            end = field.offset() + field.size();
            lines.add(field.offset(), end, field.isVolatile() ? CacheLines.MARKED : CacheLines.PLAIN, field.name());
        }
        lines.add(end, layout.size(), CacheLines.UNUSED, "padding");
        return new Panel.Tiles(
                layout.name() + ": " + lines.size(layout.size()) + conditions,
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
                lines.tiles);
    }
}
