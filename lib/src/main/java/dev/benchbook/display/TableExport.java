package dev.benchbook.display;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.Units;
import dev.benchbook.text.WholeFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.apache.commons.text.translate.CharSequenceTranslator;
import org.apache.commons.text.translate.LookupTranslator;
import tech.tablesaw.api.Table;

/** Any table as Markdown or LaTeX, with all its rows and with the digits that a cell shows. */
public final class TableExport {
    private static final int MAX_ROWS = 10_000;
    private static final CharSequenceTranslator LATEX = new LookupTranslator(Map.<CharSequence, CharSequence>ofEntries(
            Map.entry("\\", "\\textbackslash{}"),
            Map.entry("{", "\\{"),
            Map.entry("}", "\\}"),
            Map.entry("[", "{[}"),
            Map.entry("*", "{*}"),
            Map.entry("$", "\\$"),
            Map.entry("&", "\\&"),
            Map.entry("#", "\\#"),
            Map.entry("%", "\\%"),
            Map.entry("_", "\\_"),
            Map.entry("^", "\\textasciicircum{}"),
            Map.entry("~", "\\textasciitilde{}"),
            Map.entry("<", "\\textless{}"),
            Map.entry(">", "\\textgreater{}"),
            Map.entry("|", "\\textbar{}"),
            Map.entry("\"", "\\texttt{\"}"),
            Map.entry("−", "$-$"),
            Map.entry("≤", "$\\leq$"),
            Map.entry("≥", "$\\geq$"),
            Map.entry("≈", "$\\approx$"),
            Map.entry("✓", "$\\surd$"),
            Map.entry("✗", "$\\times$")));

    private TableExport() {}

    /** A table in the Markdown of GitHub and Jupyter. */
    public static String markdown(Table table) {
        return markdown(whole(table));
    }

    /** A {@code tabular}, for a document that uses the package booktabs. */
    public static String latex(Table table) {
        TextTable text = whole(table);
        Function<List<String>, String> row = cells -> cells.stream()
                .map(cell -> LATEX.translate(cell.replaceAll("\\p{Cc}", " "))
                        .replaceAll("-(?=-)", "-{}")
                        .replaceFirst("^-(?=\\d)", "\\$-\\$"))
                .collect(joining(" & ", "", " \\\\\n"));
        return text.numeric().stream().map(right -> right ? "r" : "l").collect(joining("", "\\begin{tabular}{", "}\n"))
                + "\\toprule\n" + row.apply(text.header()) + "\\midrule\n"
                + text.rows().stream().map(row).collect(joining())
                + "\\bottomrule\n\\end{tabular}\n";
    }

    /** Saves the table as .md or .tex, depending on the file extension. */
    public static void save(Table table, Path file) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        Require.that(
                name.endsWith(".md") || name.endsWith(".tex"),
                "A table is exported as .md or .tex, and " + file + " is neither. For CSV, use table.write().");
        try {
            WholeFile.save(file, (name.endsWith(".md") ? markdown(table) : latex(table)).getBytes(UTF_8));
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot save the table as " + file + " (" + WholeFile.reason(e)
                            + "). Any earlier file is unchanged. Choose a folder that you can write, and that has room.",
                    e);
        }
    }

    private static TextTable whole(Table table) {
        Require.that(table.columnCount() > 0, "The table has no columns, so there is nothing to export.");
        Require.that(
                table.rowCount() <= MAX_ROWS,
                Units.format(
                        "The table has %,d rows, and the limit is %,d. Summarise it, or write it as CSV.",
                        table.rowCount(), MAX_ROWS));
        return TextTable.whole(table);
    }

    /** Internal. */
    public static String markdown(TextTable table) {
        Function<List<String>, String> row =
                cells -> cells.stream().map(TableExport::markdownText).collect(joining(" | ", "| ", " |\n"));
        return row.apply(table.header())
                + table.numeric().stream().map(right -> right ? "--:" : "---").collect(joining("|", "|", "|\n"))
                + table.rows().stream().map(row).collect(joining());
    }

    /** Internal. */
    public static String markdownText(String text) {
        return text.replaceAll("[\\\\`*_\\[\\]<>|#&~$!]", "\\\\$0")
                .replaceAll("\\R", " ")
                .replaceFirst("^(\\d*)([-+=.)])(?= |$)", "$1\\\\$2");
    }
}
