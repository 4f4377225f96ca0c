package dev.benchbook.formats;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.benchbook.display.Rows;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Require;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.NumericColumn;
import tech.tablesaw.api.Table;

/** Internal. Tables as delimited text: read as people save them, and written so that a spreadsheet runs nothing. */
public final class Csv {
    private static final int MOST_COLUMNS = 2000;

    private Csv() {}

    private record Line(long number, List<String> cells) {
        long filled() {
            return cells.stream().filter(cell -> !cell.isEmpty()).count();
        }
    }

    public static String write(Table table) {
        CSVFormat format = CSVFormat.DEFAULT;
        Stream<Stream<String>> rows = IntStream.range(0, table.rowCount())
                .mapToObj(row -> table.columns().stream()
                        .map(column -> column.isMissing(row)
                                ? ""
                                : column instanceof NumericColumn<?> numbers
                                        ? plain(
                                                column instanceof DoubleColumn
                                                        ? Double.toString(numbers.getDouble(row))
                                                        : String.valueOf(column.get(row)))
                                        : inert(column.getString(row))));
        return Stream.concat(Stream.of(table.columnNames().stream().map(Csv::inert)), rows)
                .map(cells -> format.format(cells.toArray()) + "\n")
                .collect(joining());
    }

    private static String plain(String number) {
        return number.endsWith("Infinity")
                ? inert(number)
                : new BigDecimal(number).stripTrailingZeros().toPlainString();
    }

    /** A spreadsheet takes text that starts like this for a formula. */
    private static String inert(String text) {
        return text.matches("(?s)[=+\\-@\t\r].*") ? "'" + text : text;
    }

    static Table read(String text) {
        Matcher told = Pattern.compile("\"?sep=([,;\t|])\"?\n").matcher(text);
        String body = told.lookingAt() ? text.substring(told.end() - 1) : text;
        BenchbookException likeliest = null;
        for (char delimiter : (told.lookingAt() ? told.group(1) : "\t;,").toCharArray()) {
            if (delimiter == ','
                    || body.lines()
                                    .filter(line -> line.indexOf(delimiter) >= 0)
                                    .limit(2)
                                    .count()
                            == 2) {
                try {
                    return table(split(body, delimiter), delimiter);
                } catch (BenchbookException e) {
                    likeliest = requireNonNullElse(likeliest, e);
                    // With the delimiter on most lines it is the right one, and another would misread the file.
                    if (2
                                    * body.lines()
                                            .filter(line -> line.indexOf(delimiter) >= 0)
                                            .count()
                            > body.lines().filter(line -> !line.isBlank()).count()) {
                        throw e;
                    }
                }
            }
        }
        throw requireNonNullElse(
                likeliest, unrecognised(1, body.strip().lines().findFirst().orElse("")));
    }

    private static List<Line> split(String text, char delimiter) {
        List<Line> lines = new ArrayList<>();
        long next = 1;
        try (CSVParser parser = CSVParser.parse(
                text,
                CSVFormat.DEFAULT
                        .builder()
                        .setDelimiter(delimiter)
                        .setIgnoreEmptyLines(false)
                        .setIgnoreSurroundingSpaces(delimiter != '\t')
                        .get())) {
            for (CSVRecord record : parser) {
                lines.add(new Line(
                        next,
                        record.stream()
                                .map(cell -> cell.replaceAll("^\\h+|(?<!\\h)\\h++$", ""))
                                .toList()));
                next = parser.getCurrentLineNumber() + 1;
            }
        } catch (IOException | UncheckedIOException e) {
            throw new BenchbookException(
                    "Line " + next + " has a quote that is not closed, or text after a closing quote. Correct it.", e);
        }
        lines.removeIf(line -> Numerals.MISSING.containsAll(line.cells())
                || (line.filled() == 1 && line.cells().getFirst().matches("(?s)(#|```).*")));
        return lines;
    }

    private static Table table(List<Line> lines, char delimiter) {
        if (lines.isEmpty()) {
            throw unrecognised(1, "");
        }
        // Titles have one cell. A table of one column has nothing else, and its header is the last line that is no
        // number.
        int header = IntStream.range(0, lines.size())
                .filter(i -> lines.get(i).filled() > 1)
                .findFirst()
                .orElseGet(() -> IntStream.range(1, lines.size())
                        .filter(i -> Numerals.isNumber(lines.get(i).cells().getFirst()))
                        .map(i -> i - 1)
                        .findFirst()
                        .orElse(0));
        Line names = lines.get(header);
        List<Line> rows = lines.subList(header + 1, lines.size());
        Line first = lines.getFirst();
        if (rows.isEmpty() || rows.stream().flatMap(row -> row.cells().stream()).noneMatch(Numerals::isNumber)) {
            throw unrecognised(first.number(), String.join(Character.toString(delimiter), first.cells()));
        }
        Require.that(
                !names.cells().stream().filter(cell -> !cell.isEmpty()).allMatch(Numerals::isNumber),
                "Line " + names.number()
                        + " has numbers where the names of the columns should be. Add a header; if its commas are decimal commas, put semicolons between the columns.");
        Require.that(
                names.cells().size() <= MOST_COLUMNS,
                "Line " + names.number() + " has more than " + MOST_COLUMNS
                        + " columns. Put each run on a line of its own.");
        int width = names.cells().size();
        checkRows(names, rows);
        List<Numerals.Cells> columns = IntStream.range(0, width)
                .mapToObj(i -> new Numerals.Cells(
                        names.cells().get(i).isEmpty()
                                ? "column " + (i + 1)
                                : names.cells().get(i),
                        rows.stream()
                                .map(row -> i < row.cells().size() ? row.cells().get(i) : "")
                                .toList(),
                        names.cells().get(i).isEmpty()))
                .filter(column -> !column.unnamed() || column.texts().stream().anyMatch(cell -> !cell.isEmpty()))
                .toList();
        Table table = Table.create(
                header > 0
                        ? first.cells().stream()
                                .filter(cell -> !cell.isEmpty())
                                .findFirst()
                                .orElse("")
                        : "");
        Numerals numerals =
                new Numerals(columns, delimiter, row -> rows.get(row).number());
        columns.forEach(
                column -> table.addColumns(numerals.typed(column).setName(Rows.freeName(table, column.name()))));
        return table;
    }

    private static void checkRows(Line names, List<Line> rows) {
        int width = names.cells().size();
        for (Line row : rows) {
            Require.that(
                    !row.cells().getFirst().matches("(?i)(grand )?(totals?|sum|mean|average):?")
                            || rows.stream()
                                            .filter(other -> other.cells()
                                                    .getFirst()
                                                    .equals(row.cells().getFirst()))
                                            .limit(2)
                                            .count()
                                    > 1,
                    "Line " + row.number()
                            + " sums up the others, and would be taken for a run. Take it out, or put # before it.");
            Require.that(
                    row.cells().size() >= names.filled()
                            && row.cells().stream().skip(width).allMatch(String::isEmpty),
                    "Line " + row.number() + " has " + row.cells().size() + " cells, and the header on line "
                            + names.number() + " has " + width
                            + ". Correct it; a cell with a comma in it needs quotes.");
        }
    }

    private static BenchbookException unrecognised(long number, String line) {
        return new BenchbookException(
                "This is neither the output of pgbench, HammerDB or sysbench nor a table with a header and numbers. Line "
                        + number + " is " + Runs.quote(line)
                        + ". Give a tool's output with its tps, NOPM or progress lines, or a CSV file.");
    }
}
