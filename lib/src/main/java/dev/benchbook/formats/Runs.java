package dev.benchbook.formats;

import static java.util.stream.Collectors.joining;

import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.TextFiles;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import tech.tablesaw.api.Table;

/**
 * Reads the output of pgbench, HammerDB and sysbench, with any number of runs in a file, even amid prose or mail
 * quoting. Also reads the JSON of hyperfine, JMH and pytest-benchmark, the output of Google Benchmark and {@code go test -bench}, {@code perf stat -x}, CSV and TSV files, and pgbench's logs. Text may be up to 32 MB.
 */
public final class Runs {
    static final long MOST_BYTES = 32 * Units.MB;

    private Runs() {}

    /** Which table to make of a tool's output. */
    public enum Part {
        /**
         * A row for each run: tool, run, throughput, unit, status (complete, aborted or partial) and any other figures.
         */
        RUNS,
        /** A row for each progress line: run, second, throughput and latency_ms. */
        PROGRESS,
        /** A row for each statement of {@code pgbench -r}. */
        STATEMENTS,
        /** A row for each script of a pgbench mix. */
        SCRIPTS
    }

    /** The runs in a file; or the table in a CSV file; or the lines of a pgbench log, as {@link PgbenchLog#table} gives them. */
    public static Table read(Path file) {
        return PgbenchLog.isLog(file)
                ? PgbenchLog.of(file).table()
                : parse(text(file)).setName(String.valueOf(file.getFileName()));
    }

    /** The chosen table of the tool output in a file. */
    public static Table read(Path file, Part part) {
        return parse(text(file), part);
    }

    /** Like {@link #read(Path)}, for text. */
    public static Table parse(String text) {
        String normalised = normalise(text);

        Optional<Table> typed = TypedCsv.read(normalised);
        if (typed.isPresent()) {
            return typed.get();
        }
        ToolOutputParser parser = new ToolOutputParser(normalised);
        if (parser.hasRuns()) {
            return parser.table(Part.RUNS);
        }
        if (PgbenchLog.isLog(normalised.lines())) {
            return PgbenchLog.ofText(normalised).table();
        }
        parser.throwIfNoFigures();
        return BenchmarkJson.isJson(normalised)
                ? BenchmarkJson.read(normalised)
                : PerfStat.read(normalised)
                        .or(() -> GoBenchmarks.read(ToolOutputParser.withoutColour(normalised)))
                        .or(() -> GoogleBenchmarks.read(ToolOutputParser.withoutColour(normalised)))
                        .orElseGet(() -> Csv.read(normalised));
    }

    /** Like {@link #read(Path, Part)}, for text. */
    public static Table parse(String text, Part part) {
        ToolOutputParser parser = new ToolOutputParser(normalise(text));
        parser.throwIfNoFigures();
        Require.that(
                parser.hasRuns(),
                "This is not the output of pgbench, HammerDB or sysbench. Give that, with its tps, NOPM or progress lines.");
        return parser.table(part);
    }

    private static String normalise(String text) {
        Require.that(
                text.length() <= MOST_BYTES,
                "The text is longer than the limit of " + Units.size(MOST_BYTES) + ". Split it.");
        Require.that(!text.isBlank(), "The input is empty. Give a tool's output, or a CSV file.");
        int binary = text.indexOf('\0');
        Require.that(
                binary < 0,
                "Line " + (text.substring(0, Math.max(0, binary)).lines().count() + (binary == 0 ? 1 : 0))
                        + " is not text. Unpack an archive, and save a spreadsheet as CSV.");
        // Pasted text may begin with invisible characters.
        return text.replaceFirst("^\\p{Cf}+", "").lines().collect(joining("\n"));
    }

    private static String text(Path file) {
        try {
            Require.that(
                    Files.size(file) <= MOST_BYTES,
                    file + " has " + Units.size(Files.size(file)) + ", and the limit is " + Units.size(MOST_BYTES)
                            + ". Split it.");
            Require.that(Files.isRegularFile(file), file + " is not a file. Name one.");
            return TextFiles.read(file);
        } catch (IOException e) {
            throw unreadable(file, e);
        }
    }

    static BenchbookException unreadable(Object file, IOException cause) {
        return new BenchbookException(
                "Cannot read " + file + ": "
                        + (cause instanceof NoSuchFileException
                                ? "there is no such file"
                                : cause.getClass().getSimpleName())
                        + ". A relative path starts in the working directory.",
                cause);
    }

    static String quote(String line) {
        return "\""
                + (line.length() > 100 ? line.substring(0, 100) + "…" : line)
                        .strip()
                        .replaceAll("\\p{Cc}", " ") + "\"";
    }
}
