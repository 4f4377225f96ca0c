package dev.benchbook.formats;

import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.columns.Column;

/** Detects whether a file's numbers use decimal points or decimal commas. Throws if that is ambiguous. */
final class NumberNotation {
    static final Set<String> MISSING = Set.of("", "-", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "#N/A");
    private static final Pattern VERSION_NAME = Pattern.compile(
            "(?i).*(?<!con)version(.?(number|num))?|((pg|postgres(ql)?|kernel|os).?)?release|pg|postgres(ql)?");
    private static final Pattern LANGUAGE =
            Pattern.compile("(?i)c?python|go(lang)?|julia|perl|rust|glibc|linux|kernel");
    private static final Pattern VERSION = Pattern.compile("\\d{1,3}|\\d+(\\.\\d+)+|\\d{5,6}|.*[^\\d.].*");
    private static final Pattern REVISION_NAME =
            Pattern.compile("(?i)(git.?)?(commit|branch|revision|sha|hash)(.?(id|hash|sha|name))?");
    private static final Pattern REVISION = Pattern.compile("\\p{XDigit}{7,}|\\d+(\\.\\d+)+|.*\\p{L}.*");

    private static final Pattern SPREADSHEET_ERROR = Pattern.compile("#[A-Z/0]+[!?]");

    private enum Style {
        POINT('.', ','),
        COMMA(',', '.');

        private final char mark;
        private final Pattern pattern;

        Style(char mark, char separator) {
            this.mark = mark;
            String decimals = "[" + mark + "]\\d{1,40}";
            pattern = Pattern.compile("[-+−]?(?i:inf|infinity|∞)|[-+−]?(?:(?:0|[1-9]\\d{0,17}|[1-9]\\d{0,2}(?:["
                    + separator + "\\h'’]\\d{3}){1,5})(?:" + decimals + ")?|" + decimals + ")(?:[eE][-+]?\\d{1,3})?");
        }

        /** The first row that is neither missing nor a number in this style. */
        OptionalInt firstMismatch(List<String> texts) {
            Matcher number = pattern.matcher("");
            return IntStream.range(0, texts.size())
                    .filter(row -> !isSmallInteger(texts.get(row))
                            && !number.reset(texts.get(row)).matches()
                            && !MISSING.contains(texts.get(row)))
                    .findFirst();
        }

        /** Converts a number in this style to the form that Java parses. */
        String plain(String text) {
            if (StringUtils.containsAny(text, "nN∞")) {
                return StringUtils.containsAny(text, "-−") ? "-Infinity" : "Infinity";
            }
            StringBuilder plain = new StringBuilder();
            for (int i = 0; i < text.length(); i++) {
                char next = text.charAt(i);
                if (next == mark || next == '−') {
                    plain.append(next == mark ? '.' : '-');
                } else if ("0123456789+-eE".indexOf(next) >= 0) {
                    plain.append(next);
                }
            }
            return plain.toString();
        }
    }

    record Cells(String name, List<String> texts, boolean unnamed) {
        /**
         * Whether the column holds versions or commit IDs, which must stay text: 17.10 is not 17.1. Both the column
         * name and the values must match.
         */
        boolean isText() {
            Stream<String> values = texts.stream().filter(text -> !MISSING.contains(text));
            // A column named after a language may hold its times, unless it has both a 3.9 and a 3.10.
            boolean releases = LANGUAGE.matcher(name).matches()
                    && texts.stream()
                            .anyMatch(text -> text.matches("\\d+\\.10") && texts.contains(text.replace(".10", ".9")));
            if (releases) {
                return true;
            }
            return VERSION_NAME.matcher(name).matches()
                    ? values.allMatch(VERSION.asMatchPredicate())
                    : REVISION_NAME.matcher(name).matches() && values.anyMatch(REVISION.asMatchPredicate());
        }
    }

    private final IdentityHashMap<Cells, List<Style>> fitting = new IdentityHashMap<>();
    private final List<Cells> columns;
    private final Set<Style> proven = EnumSet.noneOf(Style.class);
    private final char delimiter;
    private final IntToLongFunction lineOf;

    NumberNotation(List<Cells> columns, char delimiter, IntToLongFunction lineOf) {
        this.delimiter = delimiter;
        this.lineOf = lineOf;
        this.columns = columns;
        for (Cells column : columns) {
            if (!column.isText()) {
                List<Style> styles = Arrays.stream(Style.values())
                        .filter(style -> style.firstMismatch(column.texts()).isEmpty())
                        .toList();
                fitting.put(column, styles);
                proven.addAll(styles.size() == 1 ? styles : List.of());
            }
        }
    }

    /** A fast path for the most common cell, a short unsigned integer, which is the same in every style. */
    private static boolean isSmallInteger(String text) {
        return text.length() < 10
                && StringUtils.containsOnly(text, "0123456789")
                && (text.length() == 1 || (text.length() > 1 && text.charAt(0) != '0'));
    }

    static boolean isNumber(String text) {
        return Style.POINT.pattern.matcher(text).matches()
                || Style.COMMA.pattern.matcher(text).matches();
    }

    List<Column<?>> typed() {
        return columns.stream().<Column<?>>map(this::typed).toList();
    }

    private Column<?> typed(Cells column) {
        List<String> texts = column.texts();
        List<Style> styles = fitting.get(column);
        if (styles != null && styles.isEmpty()) {
            refuseIfMostlyNumbers(column);
        }
        if (styles == null || styles.isEmpty() || MISSING.containsAll(texts)) {
            return IsoDates.column(column.name(), texts).orElseGet(() -> StringColumn.create(column.name(), texts));
        }
        Style style = styles.size() == 1 ? styles.getFirst() : decide(column);
        List<String> plain = texts.stream()
                .map(text -> MISSING.contains(text) ? "" : style.plain(text))
                .toList();
        boolean whole = plain.stream().allMatch(text -> StringUtils.containsNone(text, ".eEI"));
        int digits = plain.stream()
                .mapToInt(text -> StringUtils.stripStart(text, "+-").length())
                .max()
                .orElseThrow();
        Column<?> typed = !whole
                ? DoubleColumn.create(column.name())
                : digits <= 9 ? IntColumn.create(column.name()) : LongColumn.create(column.name());
        for (String text : plain) {
            switch (typed) {
                case Column<?> any when text.isEmpty() -> any.appendMissing();
                case IntColumn numbers -> numbers.append(Integer.parseInt(text));
                case LongColumn numbers -> numbers.append(Long.parseLong(text));
                default -> ((DoubleColumn) typed).append(Double.parseDouble(text));
            }
        }
        return typed;
    }

    private void refuseIfMostlyNumbers(Cells column) {
        List<String> texts = column.texts();
        long given = texts.stream().filter(text -> !MISSING.contains(text)).count();
        long numbers = texts.stream().filter(NumberNotation::isNumber).count();
        if (numbers == given) {
            int row = Style.POINT.firstMismatch(texts).orElseThrow();
            throw new BenchbookException("Line " + lineOf.applyAsLong(row) + ": " + texts.get(row)
                    + " has a decimal comma, and other values of \"" + column.name()
                    + "\" have a decimal point. Write them all one way.");
        }
        if (4 * numbers >= 3 * given
                || (numbers > 0 && texts.stream().anyMatch(SPREADSHEET_ERROR.asMatchPredicate()))) {
            int row = IntStream.range(0, texts.size())
                    .filter(i -> !MISSING.contains(texts.get(i)) && !isNumber(texts.get(i)))
                    .findFirst()
                    .orElseThrow();
            throw new BenchbookException("Line " + lineOf.applyAsLong(row) + ": " + Runs.quote(texts.get(row))
                    + " is among the numbers of \"" + column.name()
                    + "\". Correct it or leave the cell empty; the header must be one line.");
        }
    }

    /** Resolves an ambiguous column, such as 1,234 or 1.234, from the file's other columns. */
    private Style decide(Cells column) {
        List<String> texts = column.texts();
        OptionalInt row = IntStream.range(0, texts.size())
                .filter(i -> StringUtils.containsAny(texts.get(i), '.', ','))
                .findFirst();
        if (row.isEmpty() || proven.size() == 1) {
            return proven.stream().findFirst().orElse(Style.POINT);
        }
        String text = texts.get(row.getAsInt());
        Require.that(
                !text.contains(",") && delimiter != ';' && !proven.contains(Style.COMMA),
                "Line " + lineOf.applyAsLong(row.getAsInt()) + ": " + text + " in \"" + column.name() + "\" may be "
                        + text.replaceAll("[.,]", "") + " or " + text.replace(',', '.')
                        + ", and nothing else in the file tells which. Save it without thousands separators, or add a zero to the decimals.");
        return Style.POINT;
    }
}
