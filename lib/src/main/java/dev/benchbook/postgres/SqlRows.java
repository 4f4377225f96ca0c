package dev.benchbook.postgres;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.benchbook.display.Bundle;
import dev.benchbook.display.Displayable;
import dev.benchbook.display.TableBuilder;
import dev.benchbook.display.TextTable;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.BooleanColumn;
import tech.tablesaw.api.DateColumn;
import tech.tablesaw.api.DateTimeColumn;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.InstantColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.api.TimeColumn;
import tech.tablesaw.columns.Column;

/**
 * Internal. A result set, as the text that the server sent.
 *
 * @param types the server's name of each column's type
 */
public record SqlRows(List<String> names, List<String> types, List<List<@Nullable String>> rows)
        implements Displayable {
    private static final int LONG_VALUE = 100;

    /** An IntColumn takes this number for a missing value. */
    private static final String INT_FOR_MISSING = Integer.toString(Integer.MIN_VALUE);

    private static final Set<String> TIMES = Set.of("date", "time", "timestamp", "timestamptz");
    private static final Pattern NUMBER = Pattern.compile("int[248]|(small|big)?serial|oid|float[48]|numeric");
    private static final DateTimeFormatter WITH_OFFSET = new DateTimeFormatterBuilder()
            .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
            .appendOffset("+HH:mm:ss", "+00")
            .toFormatter(Locale.ROOT);

    static SqlRows of(ResultSet result) throws SQLException {
        SqlRows read = new SqlRows(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            read.names.add(result.getMetaData().getColumnLabel(i));
            read.types.add(result.getMetaData().getColumnTypeName(i));
        }
        while (result.next()) {
            List<@Nullable String> row = new ArrayList<>(read.names.size());
            for (int i = 1; i <= read.names.size(); i++) {
                row.add(result.getString(i));
            }
            read.rows.add(row);
        }
        return read;
    }

    /** Numbers, booleans, dates and times in columns of those types, and all else as text. */
    public Table table() {
        return table(_ -> true);
    }

    Table tableWithTimesAsText() {
        return table(type -> !TIMES.contains(type));
    }

    private Table table(Predicate<String> typed) {
        Table table = Table.create("");
        for (int i = 0; i < names.size(); i++) {
            String name = TableBuilder.freeName(table, names.get(i));
            try {
                table.addColumns(column(i, name, typed.test(types.get(i)) ? types.get(i) : "text"));
            } catch (DateTimeException e) {
                table.addColumns(column(i, name, "text")); // such as infinity, or a date BC
            }
        }
        return table;
    }

    private Column<?> column(int index, String name, String type) {
        return switch (type) {
            case "int2", "int4", "serial", "smallserial" ->
                rows.stream().anyMatch(row -> INT_FOR_MISSING.equals(row.get(index)))
                        ? column(index, name, "int8")
                        : fill(index, IntColumn.create(name), Integer::valueOf);
            case "int8", "oid", "bigserial" -> fill(index, LongColumn.create(name), Long::valueOf);
            case "float4", "float8", "numeric" -> fill(index, DoubleColumn.create(name), Double::valueOf);
            case "bool" -> fill(index, BooleanColumn.create(name), "t"::equals);
            case "date" -> fill(index, DateColumn.create(name), LocalDate::parse);
            case "time" -> fill(index, TimeColumn.create(name), LocalTime::parse);
            case "timestamp" ->
                fill(index, DateTimeColumn.create(name), text -> LocalDateTime.parse(text.replace(' ', 'T')));
            case "timestamptz" ->
                fill(
                        index,
                        InstantColumn.create(name),
                        text -> WITH_OFFSET.parse(text.replace(' ', 'T'), Instant::from));
            default -> fill(index, StringColumn.create(name), text -> text);
        };
    }

    private <T> Column<T> fill(int index, Column<T> column, Function<String, T> parse) {
        for (List<@Nullable String> row : rows) {
            String text = row.get(index);
            if (text == null) {
                column.appendMissing();
            } else {
                column.append(parse.apply(text));
            }
        }
        return column;
    }

    /** A plan or one long value as plain text, whole. Otherwise a table, with the server's own text for exact types. */
    @Override
    public List<Bundle> render() {
        String first = rows.isEmpty() || names.size() != 1
                ? ""
                : requireNonNullElse(rows.getFirst().getFirst(), "");
        if (names.equals(List.of("QUERY PLAN"))
                || (rows.size() == 1 && (first.length() > LONG_VALUE || first.contains("\n")))) {
            return Bundle.text(rows.stream()
                            .map(row -> requireNonNullElse(row.getFirst(), ""))
                            .collect(joining("\n")))
                    .render();
        }
        Table table = table("bool"::equals);
        return TextTable.of(
                        table,
                        column -> NUMBER.matcher(types.get(table.columnIndex(column.name())))
                                .matches())
                .render();
    }
}
