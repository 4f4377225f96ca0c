package dev.benchbook.display;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

class TextTableTest {
    private static String cells(Column<?> column) {
        return TextTable.of(Table.create(column)).rows().stream()
                .map(List::getFirst)
                .collect(joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0.99996543 0.999996                 | 0.99996543 0.99999600
            0.999965432198765                   | 0.99997
            99.9996543219876 50.123456789       | 99.9997 50.1235
            123456.78 12345.67                  | 123456.78 12345.67
            1234567890.25 3                     | 1234567890.25 3.00
            1 2 30                              | 1 2 30
            0.30000000000000004 0.1             | 0.3 0.1
            3.14159265358979 271.828182845905   | 3.142 271.828
            1.00001234567 1.00002345678         | 1.00001 1.00002
            48211.123456789 51033.987654321     | 48211 51034
            0.5 1.23456789e-12                  | 5.000e-01 1.235e-12
            6.02e23 0                           | 6.02e+23 0.00e+00
            -0.25 Infinity 0                    | -0.25 Infinity 0.00
            """)
    void aColumnHasOneNumberOfDecimalsThatTellsItsValuesApart(String values, String shown) {
        assertThat(cells(DoubleColumn.create("x", Stream.of(values.split(" ")).mapToDouble(Double::parseDouble))))
                .isEqualTo(shown);
    }

    @Test
    void floatsGainNoDigits() {
        assertThat(cells(tech.tablesaw.api.FloatColumn.create("x", 0.1f, 2.25f)))
                .isEqualTo("0.10 2.25");
    }

    @Test
    void theUsersFormatterIsKept() {
        DoubleColumn column = DoubleColumn.create("x", 0.123456, 0.5);
        column.setPrintFormatter(tech.tablesaw.columns.numbers.NumberColumnFormatter.percent(1));
        assertThat(cells(column)).isEqualTo("12.3% 50.0%");
    }

    @Test
    void plainTextIsAlignedDespiteMissingValuesAndLineBreaks() {
        Table table =
                Table.create(StringColumn.create("s", "a\nb", "c", "d"), DoubleColumn.create("x", 10.5, Double.NaN, 2));
        assertThat(TextTable.of(table).text()).isEqualTo("s       x\na↵b  10.5\nc\nd     2.0");
    }
}
