package dev.benchbook.treatment;

import static java.util.stream.Collectors.joining;

import dev.benchbook.chart.Panel;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.postgres.Sql;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A buffer descriptor, as the server module reports it. */
final class BufferDescriptors {
    private static final int BYTES = 64;
    private static final int DRAWN_BYTES = 192;
    private static final double PIXELS_PER_BYTE = 3.6;
    private static final double LEFT = 14;

    /** The fields that a buffer read writes to, each with the operation that writes it. */
    private static final Map<String, String> HOT = Map.of("state", "pin", "content_lock", "lock");

    private static final List<Integer> COLD_FILLS = List.of(0xCFE5F3, 0xF8DFCB, 0xCDEBE1);
    private static final List<Integer> HOT_FILLS = List.of(0x0072B2, 0xD55E00, 0x009E73);

    private BufferDescriptors() {}

    /** {@code address} is that of the field in the first descriptor, in the queried backend. */
    record Field(String name, int start, int size, long address) {}

    static List<Field> fields(Connection connection) {
        Sql.rows(connection, Sql.text("descriptor-function"));
        return Sql.rows(connection, Sql.text("descriptor-fields")).stream()
                .map(row -> new Field(
                        row.get(0),
                        Integer.parseInt(row.get(1)),
                        Integer.parseInt(row.get(2)),
                        Long.parseLong(row.get(3))))
                .toList();
    }

    static Evidence evidence(Connection connection, int offset, int line) {
        Field first = fields(connection).getFirst();
        long address = first.address() - first.start();
        return Evidence.of(
                "buffer descriptors",
                offset + " mod " + line,
                "0x" + Long.toHexString(address) + ", " + address % line + " mod " + line,
                address % line == offset);
    }

    static Panel picture(List<Field> fields, int offset, int line) {
        List<Panel.Tile> tiles = new ArrayList<>();
        Map<Integer, Set<Integer>> writers = new TreeMap<>();
        for (int number = 0; offset + number * BYTES < DRAWN_BYTES; number++) {
            int start = offset + number * BYTES;
            tiles.add(tile(start, BYTES, 0, 20, COLD_FILLS.get(number), "descriptor " + number));
            for (Field field : fields) {
                boolean hot = HOT.containsKey(field.name());
                if (start + field.start() < DRAWN_BYTES) {
                    tiles.add(tile(
                            start + field.start(),
                            field.size(),
                            20,
                            34,
                            (hot ? HOT_FILLS : COLD_FILLS).get(number),
                            field.size() > 4 ? field.name().replaceFirst("^content_", "") : ""));
                }
                if (hot) {
                    writers.computeIfAbsent((start + field.start()) / line, _ -> new TreeSet<>())
                            .add(number);
                    writers.computeIfAbsent((start + field.start() + field.size() - 1) / line, _ -> new TreeSet<>())
                            .add(number);
                }
            }
        }
        for (int start = 0; start < DRAWN_BYTES; start += line) {
            boolean shared = writers.getOrDefault(start / line, Set.of()).size() > 1;
            tiles.add(tile(
                    start,
                    line,
                    58,
                    22,
                    shared ? 0x444444 : 0xE8E8E8,
                    "cache line " + start / line + (shared ? ": two descriptors write it" : "")));
        }
        return new Panel.Tiles(
                "Offset " + offset,
                "Strong colour marks what a read writes: "
                        + fields.stream()
                                .filter(field -> HOT.containsKey(field.name()))
                                .map(field -> field.name() + " at byte " + field.start() + " (to "
                                        + HOT.get(field.name()) + " the buffer)")
                                .collect(joining(" and "))
                        + ".",
                tiles);
    }

    private static Panel.Tile tile(int start, int size, double top, double height, int fill, String text) {
        return new Panel.Tile(
                LEFT + start * PIXELS_PER_BYTE,
                top,
                Math.min(size, DRAWN_BYTES - start) * PIXELS_PER_BYTE,
                height,
                fill,
                text);
    }
}
