package dev.benchbook.display;

import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import tech.tablesaw.api.BooleanColumn;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** Internal. Builds a Tablesaw table from records, one typed column at a time, without type inference. */
public final class TableBuilder<T> {
    private final List<T> records;
    private final Table table;

    private TableBuilder(String name, List<T> records) {
        this.records = records;
        table = Table.create(name);
    }

    public static <T> TableBuilder<T> of(String name, List<T> records) {
        return new TableBuilder<>(name, records);
    }

    public TableBuilder<T> text(String name, Function<T, String> value) {
        return add(StringColumn.create(freeName(table, name), records.stream().map(value)));
    }

    public TableBuilder<T> whole(String name, ToIntFunction<T> value) {
        return add(IntColumn.create(freeName(table, name), records.stream().mapToInt(value)));
    }

    public TableBuilder<T> count(String name, ToLongFunction<T> value) {
        return add(LongColumn.create(freeName(table, name), records.stream().mapToLong(value)));
    }

    /** NaN is a missing value. */
    public TableBuilder<T> number(String name, ToDoubleFunction<T> value) {
        return add(DoubleColumn.create(freeName(table, name), records.stream().mapToDouble(value)));
    }

    /** Numbers that a table can also be grouped by. */
    public TableBuilder<T> level(String name, ToDoubleFunction<T> value) {
        LevelColumn column = new LevelColumn(freeName(table, name));
        records.forEach(record -> column.append(value.applyAsDouble(record)));
        return add(column);
    }

    public TableBuilder<T> flag(String name, Predicate<T> value) {
        return add(BooleanColumn.create(
                freeName(table, name), records.stream().map(value::test).toList()));
    }

    /** Appends underscores until the column name is unique. Names of factors and query columns may collide. */
    public static String freeName(Table table, String name) {
        return table.columnNames().stream().anyMatch(name::equalsIgnoreCase) ? freeName(table, name + "_") : name;
    }

    private TableBuilder<T> add(Column<?> column) {
        table.addColumns(column);
        return this;
    }

    public Table table() {
        return table;
    }
}
