package dev.benchbook.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.benchbook.display.CsvWriter;
import dev.benchbook.display.TableExport;
import dev.benchbook.display.TextTable;
import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.Run;
import dev.benchbook.store.EmbeddedRun;
import dev.benchbook.text.WholeFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.text.WordUtils;

/** Internal. Exports a run as CSV, JSON, Markdown or plain text. */
public final class RunExports {
    private static final int MAIL_WIDTH = 72;

    private RunExports() {}

    public static void save(Run run, Path file) {
        String extension =
                String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT).replaceFirst(".*\\.", "");
        Require.that(
                Set.of("csv", "json", "md", "txt").contains(extension),
                "Results are saved as .csv, .json, .md or .txt, and " + file + " is none of those.");
        try {
            WholeFile.save(
                    file,
                    extension.equals("json")
                            ? EmbeddedRun.json(run)
                            : (extension.equals("csv") ? csv(run) : extension.equals("md") ? markdown(run) : text(run))
                                    .getBytes(UTF_8));
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot save the results as " + file + " (" + WholeFile.reason(e)
                            + "). Any earlier file is unchanged. Choose a folder that you can write, and that has room.",
                    e);
        }
    }

    public static String csv(Run run) {
        return CsvWriter.write(RunTables.trials(run, "workload"));
    }

    private static Stream<String> warnings(Run run) {
        return RunSummary.caveats(run).stream().map(Caveat::line);
    }

    private static Stream<String> headlines(Run run) {
        return RunSummary.headlines(run).stream().map(Headline::text);
    }

    /** Plain text wrapped for email, with ASCII in place of the symbols that mail programs mangle. */
    public static String text(Run run) {
        String findings = Stream.of(
                        Stream.concat(Stream.of(run.definition().name()), headlines(run))
                                .map(RunExports::wrapped),
                        RunSummary.effects(run, true).stream().map(TextTable::text),
                        Stream.concat(Stream.of(RunSummary.context(run)), warnings(run))
                                .map(RunExports::wrapped),
                        RunSummary.detailTables(run).stream()
                                .map(table -> table.text().lines().allMatch(line -> line.length() <= MAIL_WIDTH)
                                        ? table.text()
                                        : asParagraphs(table)),
                        Stream.of(new QueryPlans(run).text(true)).filter(plans -> !plans.isEmpty()))
                .flatMap(part -> part)
                .collect(joining("\n\n"))
                .replace('−', '-')
                .replaceAll("✓ | ✓", "")
                .replace("✗", "only")
                .replace("±", "+/-")
                .replace("µ", "u")
                .replace('×', 'x');
        return findings + "\n\nTo repeat it\n" + new RunRecipe(run).text() + "\n";
    }

    private static String wrapped(String paragraph) {
        return WordUtils.wrap(paragraph, MAIL_WIDTH, "\n", false);
    }

    /** Each cell comes after its column's heading. */
    private static String asParagraphs(TextTable table) {
        return table.rows().stream()
                .map(row -> WordUtils.wrap(
                                IntStream.range(1, row.size())
                                        .filter(i -> !row.get(i).isEmpty())
                                        .mapToObj(i -> (table.header().get(i).isEmpty()
                                                        ? ""
                                                        : table.header().get(i) + ": ")
                                                + row.get(i))
                                        .collect(joining("; ", row.getFirst() + (row.size() > 1 ? " - " : ""), "")),
                                MAIL_WIDTH - 4,
                                "\n    ",
                                false)
                        .stripTrailing())
                .collect(joining("\n"));
    }

    public static String markdown(Run run) {
        return Stream.of(
                        Stream.of("## "
                                + TableExport.markdownText(run.definition().name()) + "\n"),
                        headlines(run).map(line -> TableExport.markdownText(line) + "\n"),
                        RunSummary.effects(run, false).stream().map(TableExport::markdown),
                        Stream.concat(Stream.of(RunSummary.context(run)), warnings(run))
                                .map(line -> TableExport.markdownText(line) + "\n"),
                        RunSummary.detailTables(run).stream().map(TableExport::markdown),
                        Stream.of("To repeat it:\n", new RunRecipe(run).markdown()))
                .flatMap(part -> part)
                .collect(joining("\n"));
    }
}
