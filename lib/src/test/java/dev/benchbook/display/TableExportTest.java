package dev.benchbook.display;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;

class TableExportTest {
    private static final Table TABLE = Table.create(
            StringColumn.create("work_mem", "[a] & 5%", "--x|\\input{y}\nz"),
            DoubleColumn.create("change", -1.5, Double.NaN));

    @Test
    void textStaysTextInLatex() {
        assertThat(TableExport.latex(TABLE).lines())
                .containsExactly(
                        "\\begin{tabular}{lr}",
                        "\\toprule",
                        "work\\_mem & change \\\\",
                        "\\midrule",
                        "{[}a] \\& 5\\% & $-$1.5 \\\\",
                        "-{}-x\\textbar{}\\textbackslash{}input\\{y\\} z &  \\\\",
                        "\\bottomrule",
                        "\\end{tabular}");
    }

    @Test
    void textStaysTextInMarkdown(@TempDir Path folder) {
        TableExport.save(TABLE, folder.resolve("t.md"));
        assertThat(folder.resolve("t.md"))
                .hasContent(
                        "| work\\_mem | change |\n|---|--:|\n| \\[a\\] \\& 5% | -1.5 |\n| --x\\|\\\\input{y} z |  |\n");
    }

    @Test
    void noRowIsLeftOutUpToTheLimit() {
        assertThat(TableExport.markdown(Table.create(IntColumn.indexColumn("n", 500, 1)))
                        .lines())
                .hasSize(502)
                .contains("| 250 |");
        assertThatThrownBy(() -> TableExport.latex(Table.create(IntColumn.indexColumn("n", 10_001, 1))))
                .hasMessageContaining("limit is 10,000");
    }

    @Test
    void aLargeNumberDoesNotGetTheDecimalsOfASmallOne() {
        assertThat(TableExport.latex(Table.create(DoubleColumn.create("ratio", 1256.6, 0.0730543, 1.02139))))
                .contains("\n1257 ", "\n0.07305 ", "\n1.021 ");
    }
}
