package dev.benchbook.display;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.benchbook.model.run.Fact;
import dev.benchbook.text.Units;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.FloatColumn;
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
        return of(table, column -> column instanceof NumericColumn);
    }

    /** The same, with the given columns aligned as numbers. */
    public static TextTable of(Table table, Predicate<Column<?>> numeric) {
        List<Column<?>> columns = table.columns().subList(0, Math.min(MAX_COLUMNS, table.columnCount()));
        int count = table.rowCount();
        int[] shown = (count <= MAX_ROWS
                        ? IntStream.range(0, count)
                        : IntStream.concat(
                                IntStream.range(0, ROWS_AT_EACH_END), IntStream.range(count - ROWS_AT_EACH_END, count)))
                .toArray();
        List<List<String>> rows = cells(columns, shown, MAX_CHARACTERS);
        if (count > MAX_ROWS) {
            rows.add(ROWS_AT_EACH_END, Collections.nCopies(columns.size(), "…"));
        }
        boolean whole = count > 0 && count <= MAX_ROWS && columns.size() == table.columnCount();
        return new TextTable(
                requireNonNullElse(table.name(), ""),
                columns.stream().map(Column::name).toList(),
                columns.stream().map(numeric::test).toList(),
                rows,
                whole ? "" : Units.format("%,d rows × %,d columns", count, table.columnCount()));
    }

    /** Every row, column and character. */
    static TextTable whole(Table table) {
        return new TextTable(
                "",
                table.columnNames(),
                table.columns().stream()
                        .map(column -> column instanceof NumericColumn)
                        .toList(),
                cells(table.columns(), IntStream.range(0, table.rowCount()).toArray(), Integer.MAX_VALUE),
                "");
    }

    private static List<List<String>> cells(List<Column<?>> columns, int[] shown, int characters) {
        List<IntFunction<String>> formats = columns.stream()
                .map(column -> format(column, shown, characters))
                .toList();
        List<List<String>> rows = new ArrayList<>();
        for (int row : shown) {
            rows.add(IntStream.range(0, columns.size())
                    .mapToObj(i ->
                            columns.get(i).isMissing(row) ? "" : formats.get(i).apply(row))
                    .toList());
        }
        return rows;
    }

    private static IntFunction<String> format(Column<?> column, int[] shown, int characters) {
        if (column.name().equals("verdict")) { // the names of an enum's constants, such as NOT_RUN
            return row -> column.getString(row).matches("FASTER|SLOWER|EQUIVALENT|INCONCLUSIVE|NOT_RUN|INVALID")
                    ? column.getString(row).toLowerCase(Locale.ROOT).replace('_', ' ')
                    : StringUtils.abbreviate(column.getString(row), "…", characters);
        }
        if (!(column instanceof DoubleColumn || column instanceof FloatColumn) || hasOwnFormat(column, shown)) {
            return row -> {
                String text = column.getString(row);
                return text.length() > characters ? text.substring(0, characters) + "…" : text;
            };
        }
        // Through text, because widening a float adds digits that were never there.
        IntToDoubleFunction value =
                row -> column.isMissing(row) ? Double.NaN : Double.parseDouble(String.valueOf(column.get(row)));
        DoubleFunction<String> digits = ColumnDigits.of(IntStream.of(shown).mapToDouble(value));
        return row -> digits.apply(value.applyAsDouble(row));
    }

    /** Whether the user has set a print formatter, which Tablesaw does not tell. */
    private static boolean hasOwnFormat(Column<?> column, int[] shown) {
        return IntStream.of(shown)
                .anyMatch(row -> !column.isMissing(row)
                        && !column.type()
                                .create("")
                                .appendObj(column.get(row))
                                .getString(0)
                                .equals(column.getString(row)));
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
                .mapToObj(i -> Map.of(
                        "text",
                        cells.get(i),
                        "align",
                        numeric.get(i) ? "right" : "left",
                        "wrap",
                        numeric.get(i) ? "pre" : "pre-wrap"))
                .toList();
    }

    public String text() {
        List<List<String>> all = Stream.concat(Stream.of(header), rows.stream())
                .map(row ->
                        row.stream().map(cell -> cell.replaceAll("\\R", "↵")).toList())
                .toList();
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
