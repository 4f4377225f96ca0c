package dev.benchbook.display;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.NumericColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** Internal. Writes a table as CSV, escaped against formula injection in spreadsheets. */
public final class CsvWriter {
    /**
     * Text that a spreadsheet would treat as a formula. Leading apostrophes match too, so that escaping is reversible.
     */
    private static final Pattern FORMULA = Pattern.compile("'*+[=+\\-@\t\r]");

    private CsvWriter() {}

    public static String write(Table table) {
        StringBuilder text = new StringBuilder();
        try (CSVPrinter printer =
                CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get().print(text)) {
            printer.printRecord(
                    table.columnNames().stream().map(CsvWriter::escapeFormula).toList());
            for (int row = 0; row < table.rowCount(); row++) {
                for (Column<?> column : table.columns()) {
                    printer.print(cell(column, row));
                }
                printer.println();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    private static String cell(Column<?> column, int row) {
        return switch (column) {
            case Column<?> any when any.isMissing(row) -> "";
            case DoubleColumn numbers
            when Double.isInfinite(numbers.getDouble(row)) -> escapeFormula(Double.toString(numbers.getDouble(row)));
            case DoubleColumn numbers ->
                BigDecimal.valueOf(numbers.getDouble(row)).stripTrailingZeros().toPlainString();
            case NumericColumn<?> numbers -> String.valueOf(numbers.get(row));
            default -> escapeFormula(column.getString(row));
        };
    }

    private static String escapeFormula(String text) {
        return FORMULA.matcher(text).lookingAt() ? "'" + text : text;
    }

    /** Reverses {@link #escapeFormula}. */
    public static String original(String cell) {
        return cell.startsWith("'") && FORMULA.matcher(cell).lookingAt() ? cell.substring(1) : cell;
    }
}
