package dev.benchbook.formats;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Require;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.IntToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.columns.Column;

/** Decides whether a file's numbers have decimal points or decimal commas, and refuses to guess. */
final class Numerals {
    static final Set<String> MISSING = Set.of("", "-", "NA", "N/A", "n/a", "NaN", "null", "NULL", "#N/A");
    private static final Pattern NAME_OF_TEXT =
            Pattern.compile("(?i).*(version|release|commit|branch).*|pg|postgres(ql)?");

    private enum Style {
        POINT("\\.", ","),
        COMMA(",", "\\.");

        private final String mark;
        private final String grouping;
        private final Pattern pattern;

        Style(String mark, String separator) {
            this.mark = mark;
            grouping = "[" + separator + "\\h'’]";
            pattern = Pattern.compile("[-+−]?(?:(?:0|[1-9]\\d{0,17}|[1-9]\\d{0,2}(?:" + grouping + "\\d{3}){1,5})(?:"
                    + mark + "\\d{1,40})?|" + mark + "\\d{1,40})(?:[eE][-+]?\\d{1,2})?");
        }

        boolean fits(Cells column) {
            return column.texts().stream()
                    .allMatch(text ->
                            MISSING.contains(text) || pattern.matcher(text).matches());
        }

        String plain(String text) {
            return text.replaceAll(grouping, "").replaceAll(mark, ".").replace('−', '-');
        }
    }

    record Cells(String name, List<String> texts, boolean unnamed) {
        boolean isText() {
            return NAME_OF_TEXT.matcher(name).matches()
                    && !name.toLowerCase(Locale.ROOT).contains("commits");
        }
    }

    private final Set<Style> proven = EnumSet.noneOf(Style.class);
    private final char delimiter;
    private final IntToLongFunction lineOf;

    Numerals(List<Cells> columns, char delimiter, IntToLongFunction lineOf) {
        this.delimiter = delimiter;
        this.lineOf = lineOf;
        columns.stream()
                .filter(column -> !column.isText())
                .map(Numerals::styles)
                .filter(styles -> styles.size() == 1)
                .forEach(proven::addAll);
    }

    static boolean isNumber(String text) {
        return Arrays.stream(Style.values())
                .anyMatch(style -> style.pattern.matcher(text).matches());
    }

    private static List<Style> styles(Cells column) {
        return Arrays.stream(Style.values()).filter(style -> style.fits(column)).toList();
    }

    Column<?> typed(Cells column) {
        List<String> texts = column.texts();
        List<Style> styles = styles(column);
        if (styles.isEmpty()
                && !column.isText()
                && texts.stream().allMatch(text -> MISSING.contains(text) || isNumber(text))) {
            int row = IntStream.range(0, texts.size())
                    .filter(i -> !Style.POINT.fits(new Cells("", List.of(texts.get(i)), false)))
                    .findFirst()
                    .orElseThrow();
            throw new BenchbookException("Line " + lineOf.applyAsLong(row) + ": " + texts.get(row)
                    + " has a decimal comma, and other values of \"" + column.name()
                    + "\" have a decimal point. Write them all one way.");
        }
        long numeric = texts.stream().filter(Numerals::isNumber).count();
        if (styles.isEmpty()
                && !column.isText()
                && 4 * numeric
                        >= 3
                                * texts.stream()
                                        .filter(text -> !MISSING.contains(text))
                                        .count()) {
            int row = IntStream.range(0, texts.size())
                    .filter(i -> !MISSING.contains(texts.get(i)) && !isNumber(texts.get(i)))
                    .findFirst()
                    .orElseThrow();
            throw new BenchbookException("Line " + lineOf.applyAsLong(row) + ": " + Runs.quote(texts.get(row))
                    + " is among the numbers of \"" + column.name()
                    + "\". Correct it or leave the cell empty; the header must be one line.");
        }
        if (styles.isEmpty() || column.isText() || texts.stream().allMatch(MISSING::contains)) {
            return StringColumn.create(column.name(), texts);
        }
        Style style = styles.size() == 1 ? styles.getFirst() : decide(column);
        List<String> plain = texts.stream()
                .map(text -> MISSING.contains(text) ? "" : style.plain(text))
                .toList();
        Column<?> typed = plain.stream().allMatch(text -> text.matches("([-+]?\\d{1,9})?"))
                ? IntColumn.create(column.name())
                : plain.stream().allMatch(text -> text.matches("([-+]?\\d{1,18})?"))
                        ? LongColumn.create(column.name())
                        : DoubleColumn.create(column.name());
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

    /** A column like 1,234 or 1.234 goes by the file's other columns. */
    private Style decide(Cells column) {
        List<String> texts = column.texts();
        OptionalInt row = IntStream.range(0, texts.size())
                .filter(i -> texts.get(i).matches(".*[.,].*"))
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
