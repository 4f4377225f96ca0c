package dev.benchbook.display;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.benchbook.model.Fact;
import dev.benchbook.model.Units;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.NumericColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/**
 * Internal. Rows of text under a header, as HTML and as aligned plain text.
 *
 * @param numeric for each column, whether it is right-aligned
 * @param note a line under the rows, or empty
 */
public record TextTable(String title, List<String> header, List<Boolean> numeric, List<List<String>> rows, String note)
        implements Displayable {
    private static final int MAX_ROWS = 60;
    private static final int ROWS_AT_EACH_END = 10;
    private static final int MAX_COLUMNS = 50;
    private static final int MAX_CHARACTERS = 400;

    /** A table whose columns are all text. */
    public static TextTable of(String title, List<String> header, List<List<String>> rows) {
        return new TextTable(title, header, Collections.nCopies(header.size(), false), rows, "");
    }

    /** A machine's description, with the columns name and value. */
    public static Table table(List<Fact> facts) {
        return TableBuilder.of("Machine", facts)
                .text("name", Fact::name)
                .text("value", Fact::value)
                .table();
    }

    /** A machine's description. */
    public static TextTable of(List<Fact> facts) {
        return of(
                "",
                List.of("Machine", ""),
                facts.stream().map(fact -> List.of(fact.name(), fact.value())).toList());
    }

    /** Reads only the rows that are shown, so that the size of the table does not matter. */
    public static TextTable of(Table table) {
        List<Column<?>> columns = table.columns().subList(0, Math.min(MAX_COLUMNS, table.columnCount()));
        int count = table.rowCount();
        List<List<String>> rows = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            if (count > MAX_ROWS && i == ROWS_AT_EACH_END) {
                rows.add(Collections.nCopies(columns.size(), "…"));
                i = count - ROWS_AT_EACH_END;
            }
            int row = i;
            rows.add(columns.stream().map(column -> cell(column, row)).toList());
        }
        boolean whole = count > 0 && count <= MAX_ROWS && columns.size() == table.columnCount();
        return new TextTable(
                requireNonNullElse(table.name(), ""),
                columns.stream().map(Column::name).toList(),
                columns.stream().map(column -> column instanceof NumericColumn).toList(),
                rows,
                whole ? "" : Units.format("%,d rows × %,d columns", count, table.columnCount()));
    }

    private static String cell(Column<?> column, int row) {
        if (column.isMissing(row)) {
            return "";
        }
        String text = column.getString(row);
        if (column instanceof DoubleColumn numbers && text.length() > 8 && text.matches("-?[\\d.]+(E-?\\d+)?")) {
            return Units.figure(numbers.getDouble(row));
        }
        return text.length() > MAX_CHARACTERS ? text.substring(0, MAX_CHARACTERS) + "…" : text;
    }

    public String html() {
        return Template.fill(
                "grid",
                Map.of(
                        "title",
                        title,
                        "header",
                        aligned(header),
                        "rows",
                        rows.stream().map(row -> Map.of("cells", aligned(row))).toList(),
                        "note",
                        note));
    }

    private List<Map<String, String>> aligned(List<String> cells) {
        return IntStream.range(0, cells.size())
                .mapToObj(i -> Map.of("text", cells.get(i), "align", numeric.get(i) ? "right" : "left"))
                .toList();
    }

    public String text() {
        List<List<String>> all = Stream.concat(Stream.of(header), rows.stream()).toList();
        int[] widths = IntStream.range(0, header.size())
                .map(i ->
                        all.stream().mapToInt(row -> row.get(i).length()).max().orElse(0))
                .toArray();
        Stream<String> lines = all.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(i -> {
                            String padding = " ".repeat(widths[i] - row.get(i).length());
                            return numeric.get(i) ? padding + row.get(i) : row.get(i) + padding;
                        })
                        .collect(joining("  "))
                        .stripTrailing());
        return Stream.concat(Stream.concat(Stream.of(title), lines), Stream.of(note))
                .filter(line -> !line.isEmpty())
                .collect(joining("\n"));
    }

    @Override
    public List<Bundle> render() {
        return List.of(Bundle.html(html(), text()));
    }
}
