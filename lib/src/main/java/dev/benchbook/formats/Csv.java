package dev.benchbook.formats;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.display.TableBuilder;
import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.lang3.StringUtils;
import tech.tablesaw.api.Table;

/** Reads a table from delimited text, detecting the delimiter and skipping titles and comments. */
final class Csv {
    private static final int MAX_COLUMNS = 2000;

    private static final Pattern COMMENT = Pattern.compile("#(?!N/A$)|```");

    private Csv() {}

    private record Line(long number, List<String> cells) {
        int filled() {
            return cells.size() - Collections.frequency(cells, "");
        }
    }

    static Table read(String text) {
        Matcher sepDirective = Pattern.compile("\"?sep=([,;\t|])\"?\n").matcher(text);
        String body = withoutPreamble(sepDirective.lookingAt() ? text.substring(sepDirective.end() - 1) : text);
        BenchbookException firstError = null;
        for (char delimiter : (sepDirective.lookingAt() ? sepDirective.group(1) : "\t;,").toCharArray()) {
            if (delimiter == ','
                    || body.lines()
                                    .filter(line -> line.indexOf(delimiter) >= 0)
                                    .limit(2)
                                    .count()
                            == 2) {
                try {
                    return table(split(body, delimiter), delimiter);
                } catch (BenchbookException e) {
                    firstError = requireNonNullElse(firstError, e);
                    // A delimiter that is on most lines is the right one; trying another would misread the file.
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
                firstError, unrecognised(1, body.strip().lines().findFirst().orElse("")));
    }

    /** Blanks the comments above the header. The last of them is the header itself if it has delimiters, and figures follow it. */
    private static String withoutPreamble(String text) {
        List<String> lines = new ArrayList<>(text.lines().toList());
        int first = (int) lines.stream()
                .takeWhile(line -> line.isBlank() || line.startsWith("#"))
                .count();
        boolean headerAbove = first > 0
                && first < lines.size()
                && Stream.of(lines.get(first).split("[,;\t]")).map(Csv::trimmed).anyMatch(NumberNotation::isNumber);
        IntStream.range(0, headerAbove ? first - 1 : first).forEach(i -> lines.set(i, ""));
        return String.join("\n", lines);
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
                lines.add(new Line(next, record.stream().map(Csv::trimmed).toList()));
                next = parser.getCurrentLineNumber() + 1;
            }
        } catch (IOException | UncheckedIOException e) {
            throw new BenchbookException(
                    "Line " + next + " has a quote that is not closed, or text after a closing quote. Correct it.", e);
        }
        lines.removeIf(line -> line.filled() == 0
                || (line.cells().size() > 1 && Set.of("", "-").containsAll(line.cells())) // a separator line
                || (line.filled() == 1
                        && COMMENT.matcher(line.cells().getFirst()).lookingAt()));
        return lines;
    }

    private static String trimmed(String cell) {
        return StringUtils.strip(cell, " \t\u00a0\u202f");
    }

    private static Table table(List<Line> lines, char delimiter) {
        if (lines.isEmpty()) {
            throw unrecognised(1, "");
        }
        // The header is the first line with several cells, since titles have one. In a single-column table, it is the
        // line before the first number or missing value.
        int header = IntStream.range(0, lines.size())
                .filter(i -> lines.get(i).filled() > 1
                        || (lines.get(i).cells().size() == 2 // beside an unnamed index
                                && lines.get(i).cells().getFirst().isEmpty()))
                .findFirst()
                .orElseGet(() -> IntStream.range(1, lines.size())
                        .filter(i ->
                                NumberNotation.isNumber(lines.get(i).cells().getFirst())
                                        || NumberNotation.MISSING.contains(
                                                lines.get(i).cells().getFirst()))
                        .map(i -> i - 1)
                        .findFirst()
                        .orElse(0));
        Line names = lines.get(header);
        List<Line> rows = withoutComments(lines.subList(header + 1, lines.size()));
        Line first = lines.getFirst();
        if (rows.isEmpty() || rows.stream().flatMap(row -> row.cells().stream()).noneMatch(NumberNotation::isNumber)) {
            throw unrecognised(first.number(), String.join(Character.toString(delimiter), first.cells()));
        }
        Require.that(
                !looksLikeARow(names, rows),
                "Line " + names.number()
                        + " has numbers where the names of the columns should be, so the header seems to be missing. Add one."
                        + " If this is the header, add a word to a name, as in \"8 clients\"."
                        + (delimiter == ','
                                ? " If its commas are decimal commas, put semicolons between the columns."
                                : ""));
        Require.that(
                names.cells().size() <= MAX_COLUMNS,
                "Line " + names.number() + " has more than " + MAX_COLUMNS
                        + " columns. Put each run on a line of its own.");
        int width = names.cells().size();
        checkRows(names, rows);
        List<NumberNotation.Cells> columns = IntStream.range(0, width)
                .mapToObj(i -> new NumberNotation.Cells(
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
        new NumberNotation(columns, delimiter, row -> rows.get(row).number())
                .typed()
                .forEach(column -> table.addColumns(column.setName(TableBuilder.freeName(table, column.name()))));
        return table;
    }

    /** If every row begins with #, that is part of a label, as in #1. */
    private static List<Line> withoutComments(List<Line> rows) {
        List<Line> kept = rows.stream()
                .filter(row -> !COMMENT.matcher(row.cells().getFirst()).lookingAt())
                .toList();
        return kept.isEmpty() ? rows : kept;
    }

    /** Whether the supposed header looks like data. A real one has text above at least one numeric column. */
    private static boolean looksLikeARow(Line first, List<Line> rows) {
        List<String> overNumbers = IntStream.range(0, first.cells().size())
                .filter(i -> rows.stream()
                        .map(row -> i < row.cells().size() ? row.cells().get(i) : "")
                        .filter(cell -> !NumberNotation.MISSING.contains(cell))
                        .findFirst()
                        .filter(NumberNotation::isNumber)
                        .isPresent())
                .mapToObj(first.cells()::get)
                .filter(cell -> !NumberNotation.MISSING.contains(cell))
                .toList();
        return overNumbers.isEmpty()
                ? first.cells().stream().anyMatch(NumberNotation::isNumber)
                : overNumbers.stream().allMatch(NumberNotation::isNumber);
    }

    private static void checkRows(Line names, List<Line> rows) {
        int width = names.cells().size();
        int least = names.filled();

        for (Line row : rows) {
            List<String> cells = row.cells();

            if (cells.equals(names.cells())) {
                throw new BenchbookException(
                        "Line " + row.number() + " repeats the header, and would be taken for a run. Take it out.");
            }
            if (cells.size() < least
                    || (cells.size() > width && !cells.stream().skip(width).allMatch(String::isEmpty))) {
                throw new BenchbookException("Line " + row.number() + " has " + cells.size()
                        + " cells, and the header on line " + names.number() + " has " + width
                        + ". Correct it; a cell with a comma in it needs quotes.");
            }
        }
        SummaryRows.first(rows.stream().map(Line::cells).toList()).ifPresent(index -> {
            throw new BenchbookException("Line " + rows.get(index).number()
                    + " sums up the others, and would be taken for a run. Take it out, or put # before it.");
        });
    }

    private static BenchbookException unrecognised(long number, String line) {
        return new BenchbookException(
                "This is neither the output of pgbench, HammerDB or sysbench nor a table with a header and numbers. Line "
                        + number + " is " + Runs.quote(line)
                        + ". Give a tool's output with its tps, NOPM or progress lines, the JSON of hyperfine, JMH or pytest-benchmark, the output of go test -bench or Google Benchmark, or a CSV file.");
    }
}
