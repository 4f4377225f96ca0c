package dev.benchbook.formats;

import dev.benchbook.display.CsvWriter;
import dev.benchbook.display.TableBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import tech.tablesaw.api.Table;

/** Reads the CSV files that Benchbook writes. Their header determines the column types and the number format. */
final class TypedCsv {
    /** The headers written by {@code results.save} and by {@code benchbook parse}. */
    private static final Pattern HEADER = Pattern.compile(
            "(?:variant,round,[^\n]*,method_*,status_*(?:,measured_in_*)?|tool,run,throughput,unit,status[^\n]*)\n");

    private static final Set<String> TEXT = Set.of(
            "variant", "treatment", "node", "method", "status", "measured_in", "tool", "unit", "workload", "error");
    private static final Pattern NUMBER = Pattern.compile("(?:-?(?:\\d++(?:\\.\\d++)?|Infinity))?");

    private TypedCsv() {}

    /** Empty for any other text, including such a file after edits that break its format. */
    static Optional<Table> read(String text) {
        if (!HEADER.matcher(text).lookingAt()) {
            return Optional.empty();
        }
        List<List<String>> rows;
        try (CSVParser parser = CSVParser.parse(text, CSVFormat.DEFAULT)) {
            rows = parser.stream()
                    .map(row -> row.stream().map(CsvWriter::original).toList())
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            return Optional.empty();
        }
        List<String> names = rows.getFirst();
        List<List<String>> body = rows.subList(1, rows.size());
        if (!body.stream()
                .allMatch(row -> row.size() == names.size()
                        && row.get(1).matches("\\d{1,9}")
                        && NUMBER.matcher(row.get(2)).matches())) {
            return Optional.empty();
        }
        TableBuilder<List<String>> table = TableBuilder.of("", body);
        for (int i = 0; i < names.size(); i++) {
            int at = i;
            List<String> cells = body.stream().map(row -> row.get(at)).toList();
            if (at == 1) {
                table.whole(names.get(at), row -> Integer.parseInt(row.get(at)));
            } else if (TEXT.contains(names.get(at))) {
                table.text(names.get(at), row -> row.get(at));
            } else if (cells.stream().allMatch(NUMBER.asMatchPredicate())) {
                table.level(names.get(at), row -> row.get(at).isEmpty() ? Double.NaN : Double.parseDouble(row.get(at)));
            } else if (cells.stream()
                    .allMatch(cell -> NumberNotation.isNumber(cell) || NumberNotation.MISSING.contains(cell))) {
                return Optional.empty();
            } else {
                table.text(names.get(at), row -> row.get(at));
            }
        }
        return Optional.of(table.table());
    }
}
