package dev.benchbook.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.benchbook.display.TextTable;
import dev.benchbook.formats.CsvWriter;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Require;
import dev.benchbook.model.Run;
import dev.benchbook.store.EmbeddedRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;

/** A run in forms that other programs and people read. */
final class RunExports {
    private static final int MAIL_WIDTH = 72;

    private RunExports() {}

    static void save(Run run, Path file) {
        String kind =
                String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT).replaceFirst(".*\\.", "");
        Require.that(
                Set.of("csv", "json", "md", "txt").contains(kind),
                "Results are saved as .csv, .json, .md or .txt, and " + file + " is none of those.");
        try {
            Files.write(
                    file,
                    kind.equals("json")
                            ? EmbeddedRun.json(run)
                            : (kind.equals("csv")
                                            ? CsvWriter.write(RunTables.trials(run, "workload"))
                                            : kind.equals("md") ? markdown(run) : text(run))
                                    .getBytes(UTF_8));
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot save the results as " + file + " (" + e.getClass().getSimpleName()
                            + "). Choose a folder that you can write.",
                    e);
        }
    }

    private static List<TextTable> tables(Run run) {
        return Stream.concat(
                        RunSummary.tables(run).stream(),
                        Stream.of(TextTable.of(run.header().machine())))
                .toList();
    }

    /** Wrapped, and with ASCII for the signs that mail programs mangle. */
    static String text(Run run) {
        return Stream.concat(
                        Stream.concat(
                                        Stream.of(run.definition().name()),
                                        RunSummary.top(run).text().lines())
                                .map(line -> WordUtils.wrap(line, MAIL_WIDTH, "\n", false)),
                        tables(run).stream()
                                .map(grid -> grid.text().lines().allMatch(line -> line.length() <= MAIL_WIDTH)
                                        ? grid.text()
                                        : asParagraphs(grid)))
                .collect(joining("\n\n", "", "\n"))
                .replace('−', '-')
                .replace("✓ ", "")
                .replace("✗ ", "only ")
                .replace("±", "+/-")
                .replace("µ", "u")
                .replace('×', 'x');
    }

    private static String asParagraphs(TextTable grid) {
        return Stream.concat(Stream.of(grid.header()), grid.rows().stream())
                .map(row -> WordUtils.wrap(
                                row.getFirst() + ": " + String.join("; ", row.subList(1, row.size())),
                                MAIL_WIDTH - 4,
                                "\n    ",
                                false)
                        .stripTrailing())
                .collect(joining("\n"));
    }

    static String markdown(Run run) {
        Function<List<String>, String> row =
                cells -> cells.stream().map(RunExports::escaped).collect(joining(" | ", "| ", " |\n"));
        return Stream.of(
                        Stream.of("## " + escaped(run.definition().name()) + "\n"),
                        RunSummary.top(run).text().lines().map(line -> escaped(line) + "\n"),
                        tables(run).stream()
                                .map(grid -> row.apply(grid.header())
                                        + grid.numeric().stream()
                                                .map(right -> right ? "--:" : "---")
                                                .collect(joining("|", "|", "|\n"))
                                        + grid.rows().stream().map(row).collect(joining())))
                .flatMap(part -> part)
                .collect(joining("\n"));
    }

    private static String escaped(String text) {
        return text.replaceAll("[\\\\`*_\\[\\]<>|#&~$!]", "\\\\$0")
                .replaceAll("\\R", " ")
                .replaceFirst("^(\\d*)([-+=.)])(?= |$)", "$1\\\\$2");
    }
}
