package dev.benchbook.kernel.shell.assistance;

import static java.util.Objects.requireNonNull;

import dev.benchbook.analysis.Results;
import dev.benchbook.kernel.shell.evaluation.Variable;
import dev.benchbook.kernel.shell.jdk.WrapperClasses;
import dev.benchbook.text.Units;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/**
 * A value as one line and a list of parts. It calls no method that a cell has written, because JupyterLab asks for
 * every variable at every line of output, also while a cell runs.
 */
public final class ValueOutline {
    private static final int MAX_CHARACTERS = 200;
    private static final int MAX_PARTS = 100;

    private ValueOutline() {}

    /** The JDK's views are left out, as they may pass each call on to a collection that a cell has written. */
    private static boolean isJdk(Object value) {
        String name = value.getClass().getName();
        return name.startsWith("java.") && !name.startsWith("java.util.Collections$");
    }

    /** The value itself, if it is one that a line can hold. */
    public static Optional<String> literal(@Nullable Object value) {
        if (value == null) {
            return Optional.of("null");
        }
        return switch (value) {
            case String text -> Optional.of('"' + StringUtils.abbreviate(text, MAX_CHARACTERS) + '"');
            case Enum<?> constant -> Optional.of(constant.name());
            case Number _, Boolean _, Character _, TemporalAccessor _, Duration _, StringBuilder _
            when isJdk(value) -> Optional.of(StringUtils.abbreviate(value.toString(), MAX_CHARACTERS));
            case Path path -> Optional.of(path.toString());
            default -> Optional.empty();
        };
    }

    public static String summary(@Nullable Object value) {
        return literal(value).orElseGet(() -> describe(requireNonNull(value)));
    }

    private static String describe(Object value) {
        return switch (value) {
            case Table table -> count(table.rowCount(), "row") + " × " + count(table.columnCount(), "column");
            case Column<?> column -> count(column.size(), "row");
            case Collection<?> collection when isJdk(value) -> count(collection.size(), "element");
            case Map<?, ?> map when isJdk(value) -> count(map.size(), "key");
            case Results results -> "the run " + results.name();
            default -> value.getClass().isArray() ? count(Array.getLength(value), "element") : typeOf(value);
        };
    }

    private static String count(int number, String noun) {
        return Units.format("%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    private static String typeOf(@Nullable Object value) {
        return value == null
                ? ""
                : value.getClass().isHidden() ? "lambda" : value.getClass().getSimpleName();
    }

    public static boolean hasParts(@Nullable Object value) {
        return value != null
                && (value.getClass().isArray()
                        || (isJdk(value) && (value instanceof Collection || value instanceof Map))
                        || (WrapperClasses.isCellCode(value.getClass().getName())
                                && !(value instanceof Enum)
                                && !value.getClass().isHidden()));
    }

    /** The first elements of an array, a collection or a map, or the fields of an object whose class a cell declared. */
    public static List<Variable> parts(@Nullable Object value) {
        List<Variable> parts = new ArrayList<>();
        if (value == null || !hasParts(value)) {
            return parts;
        }
        BiConsumer<Object, @Nullable Object> add =
                (name, part) -> parts.add(new Variable(name.toString(), typeOf(part), part));
        try {
            if (value.getClass().isArray()) {
                IntStream.range(0, Math.min(MAX_PARTS, Array.getLength(value)))
                        .forEach(i -> add.accept(i, Array.get(value, i)));
            } else if (isJdk(value) && value instanceof Map<?, ?> map) {
                map.entrySet().stream()
                        .limit(MAX_PARTS)
                        .forEach(entry -> add.accept(parts.size() + ": " + summary(entry.getKey()), entry.getValue()));
            } else if (isJdk(value) && value instanceof Collection<?> collection) {
                collection.stream().limit(MAX_PARTS).forEach(element -> add.accept(parts.size(), element));
            } else {
                for (Field field : FieldUtils.getAllFieldsList(value.getClass())) {
                    if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic() && field.trySetAccessible()) {
                        add.accept(field.getName(), field.get(value));
                    }
                }
            }
        } catch (ConcurrentModificationException | IllegalAccessException e) {
            add.accept("…", "a running cell is changing it");
        }
        return parts;
    }
}
