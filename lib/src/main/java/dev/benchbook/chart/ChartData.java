package dev.benchbook.chart;

import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.Spelling;
import dev.benchbook.text.Units;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.ColumnType;
import tech.tablesaw.api.NumericColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** Reads a table's columns as the numbers, labels and groups of a chart. */
record ChartData(Table table) {
    private static final int MAX_GROUPS = 60;

    private Column<?> column(String name) {
        Require.that(
                table.columnNames().stream().anyMatch(name::equalsIgnoreCase),
                "The table has no column \"" + name + "\"." + Spelling.suggestion(name, table.columnNames())
                        + " It has: " + String.join(", ", table.columnNames()) + ".");
        return table.column(name);
    }

    /** Whether the column holds sizes such as 64MB. */
    boolean hasSizes(String name) {
        return column(name) instanceof StringColumn texts
                && !texts.isEmpty()
                && texts.asSet().stream().allMatch(Units::isSize);
    }

    Panel.Axis axis(String name) {
        return new Panel.Axis(
                name, hasSizes(name) ? Panel.Scale.BYTES : hasDates(name) ? Panel.Scale.TIME : Panel.Scale.LINEAR);
    }

    boolean hasDates(String name) {
        return Set.of(ColumnType.LOCAL_DATE, ColumnType.LOCAL_DATE_TIME, ColumnType.INSTANT)
                .contains(column(name).type());
    }

    private static double millis(@Nullable Object time) {
        return switch (time) {
            case LocalDate date -> millis(date.atStartOfDay());
            case LocalDateTime local -> millis(local.toInstant(ZoneOffset.UTC));
            case Instant instant -> (double) instant.toEpochMilli();
            case null, default -> Double.NaN;
        };
    }

    /** NaN for a missing value. */
    double[] numbers(String name) {
        Column<?> column = column(name);
        if (column instanceof NumericColumn<?> numbers) {
            return numbers.asDoubleArray();
        }
        if (hasDates(name)) {
            return IntStream.range(0, column.size())
                    .mapToDouble(row -> column.isMissing(row) ? Double.NaN : millis(column.get(row)))
                    .toArray();
        }
        Require.that(
                hasSizes(name),
                "The column \"" + name + "\" holds " + column.type().name().toLowerCase(Locale.ROOT)
                        + " values. Name one of numbers, of dates, or of sizes such as 64MB.");
        return IntStream.range(0, column.size())
                .mapToDouble(row -> Units.parseSize(column.getString(row)))
                .toArray();
    }

    String text(String name, int row) {
        return column(name) instanceof NumericColumn<?> numbers && !numbers.isMissing(row)
                ? Units.figure(numbers.getDouble(row))
                : column(name).getString(row);
    }

    /** The row indexes for each value of a column, in order of first appearance. An empty name gives a single group. */
    Map<String, int[]> groups(String name) {
        if (name.isEmpty()) {
            return Map.of("", IntStream.range(0, table.rowCount()).toArray());
        }
        Column<?> column = column(name);
        Map<String, IntStream.Builder> rows = new LinkedHashMap<>();
        for (int row = 0; row < column.size(); row++) {
            rows.computeIfAbsent(column.getString(row), _ -> IntStream.builder())
                    .add(row);
            if (rows.size() > MAX_GROUPS) {
                throw new BenchbookException("The column \"" + name + "\" has more than " + MAX_GROUPS
                        + " values, too many to tell apart. Filter or summarise the table.");
            }
        }
        Map<String, int[]> groups = new LinkedHashMap<>();
        rows.forEach((group, indexes) -> groups.put(group, indexes.build().toArray()));
        return groups;
    }

    static List<Double> pick(double[] values, int[] rows) {
        return Arrays.stream(rows).mapToObj(row -> values[row]).toList();
    }

    static double[] finite(double[] values, int[] rows) {
        return Arrays.stream(rows)
                .mapToDouble(row -> values[row])
                .filter(Double::isFinite)
                .toArray();
    }
}
