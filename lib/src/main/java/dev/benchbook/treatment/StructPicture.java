package dev.benchbook.treatment;

import dev.benchbook.chart.Panel;
import java.util.stream.Collectors;

/** Draws a C struct with a row for each cache line. */
final class StructPicture {
    private StructPicture() {}

    /** The struct starts {@code start} bytes past a line. */
    static Panel of(StructLayout layout, int start, int line) {
        CacheLines lines = new CacheLines(line);
        lines.addRows(start + layout.size(), _ -> false);
        int end = 0;
        int unused = layout.size();
        for (StructLayout.Field field : layout.fields()) {
            lines.add(start + end, start + field.from(), CacheLines.UNUSED, "hole");
            lines.add(
                    start + field.from(),
                    start + field.to(),
                    field.straddles(start, line) ? CacheLines.MARKED : CacheLines.PLAIN,
                    field.name());
            unused -= field.to() - field.from();
            end = Math.max(end, field.to());
        }
        lines.add(start + end, start + layout.size(), CacheLines.UNUSED, "padding");
        String straddling = layout.fields().stream()
                .filter(field -> field.straddles(start, line))
                .map(StructLayout.Field::name)
                .collect(Collectors.joining(", "));
        return new Panel.Tiles(
                layout.name() + ": " + lines.size(layout.size()) + ", " + unused + " in holes, starting "
                        + (start == 0 ? "on" : start + " bytes past") + " a cache line",
                "A row is a cache line. "
                        + (straddling.isEmpty()
                                ? "No field straddles two that would fit in one."
                                : "Orange straddles two: " + straddling + "."),
                lines.tiles);
    }
}
