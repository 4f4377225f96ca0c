package dev.benchbook.formats;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.failure.Require;
import dev.benchbook.text.TextFiles;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;

/** The files of {@code pgbench --log}, by transaction or with {@code --aggregate-interval}. The files of a run's threads are merged. Immutable. */
public final class PgbenchLog {
    private static final int MAX_ROWS = 2_000_000;

    private static final Pattern LINE = Pattern.compile(
            "\\s*+(?:\\d++ \\d++ (?:\\d++|[a-z]++) \\d++ \\d{9,10} \\d++(?: \\d++){0,2}|\\d{9,10}(?: \\d++){5,15})\\s*+");

    private final List<LogLines.Source> sources;
    private final @Nullable String seventhColumn;

    private PgbenchLog(List<LogLines.Source> sources, @Nullable String seventhColumn) {
        this.sources = sources;
        this.seventhColumn = seventhColumn;
    }

    /**
     * The log in these files. {@code pgbench_log.123} also includes the other threads' files: {@code
     * pgbench_log.123.1}, {@code .2} and so on.
     */
    public static PgbenchLog of(Path... files) {
        Require.that(files.length > 0, "Name one or more of pgbench's log files.");
        return new PgbenchLog(
                Stream.of(files)
                        .flatMap(file -> Stream.concat(
                                Stream.of(file),
                                IntStream.iterate(1, thread -> thread + 1)
                                        .mapToObj(thread -> Path.of(file + "." + thread))
                                        .takeWhile(Files::exists)))
                        .map(Path::normalize)
                        .distinct()
                        .map(file -> new LogLines.Source(file.toString(), () -> TextFiles.open(file)))
                        .toList(),
                null);
    }

    static PgbenchLog ofText(String text) {
        return new PgbenchLog(List.of(new LogLines.Source("the text", () -> new StringReader(text))), null);
    }

    /** Internal. Whether a file starts like a log. */
    public static boolean isLog(Path file) {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        try (Reader in = TextFiles.open(file)) {
            char[] start = new char[1000];
            return isLog(new String(start, 0, Math.max(0, in.read(start))).lines());
        } catch (IOException e) {
            throw Runs.unreadable(file, e);
        }
    }

    static boolean isLog(Stream<String> lines) {
        return lines.filter(line -> !line.isBlank())
                .findFirst()
                .filter(line -> LINE.matcher(line).matches())
                .isPresent();
    }

    /** Says that the seventh of seven columns is the schedule lag, because the run had {@code --rate}. */
    public PgbenchLog withRate() {
        return new PgbenchLog(sources, "lag_ms");
    }

    /** Says that the seventh of seven columns is the number of retries, because the run had {@code --max-tries}. */
    public PgbenchLog withRetries() {
        return new PgbenchLog(sources, "retries");
    }

    /** A row for each transaction, in order of time, up to two million; for an aggregate log, the same as {@link #timeline}. */
    public Table table() {
        LogSummary summary = summarise();
        if (summary.aggregate) {
            return summary.timeline();
        }
        Require.that(
                summary.lines <= MAX_ROWS,
                Units.format(
                        "The log has %,d transactions, and a table of them all is limited to %,d. Use PgbenchLog.of(file).timeline() or .summary().",
                        summary.lines, MAX_ROWS));
        List<String> extra = summary.columns == 8
                ? List.of("lag_ms", "retries")
                : summary.columns == 6 ? List.of() : List.of(seventhColumnName(summary));
        Table table = Table.create(
                "Transactions",
                DoubleColumn.create("second"),
                IntColumn.create("client"),
                LongColumn.create("transaction"),
                IntColumn.create("script"),
                StringColumn.create("outcome"),
                DoubleColumn.create("latency_ms"));
        extra.forEach(name -> table.addColumns(DoubleColumn.create(name)));
        LogLines.each(sources, line -> {
            table.doubleColumn(0).append(line.field(4) - summary.firstSecond() + line.field(5) / 1e6);
            table.intColumn(1).append((int) line.field(0));
            table.longColumn(2).append(line.field(1));
            table.intColumn(3).append((int) line.field(3));
            table.stringColumn(4).append(line.word().isEmpty() ? "done" : line.word());
            table.doubleColumn(5).append(line.word().isEmpty() ? line.field(2) / 1e3 : Double.NaN);
            IntStream.range(0, extra.size())
                    .forEach(i -> table.doubleColumn(6 + i)
                            .append(line.field(6 + i) / (extra.get(i).equals("lag_ms") ? 1e3 : 1)));
        });
        return table.sortAscendingOn("second");
    }

    /** Skipped transactions imply --rate, and so that the seventh column is the schedule lag. */
    private String seventhColumnName(LogSummary summary) {
        Require.that(
                seventhColumn != null || summary.skipped() > 0,
                "Line 1 has seven columns. Is the seventh the lag of a run with --rate, or the retries of one with --max-tries?"
                        + " Say so with PgbenchLog.of(file).withRate().table() or .withRetries().table().");
        return requireNonNullElse(seventhColumn, "lag_ms");
    }

    /** A row for each second or interval: second, tps, transactions, latency_ms, max_ms, failed and skipped. A log may be of any length. */
    public Table timeline() {
        return summarise().timeline();
    }

    /** One row for the whole log, like that of {@link Runs}, with latency percentiles if it has every transaction. A log may be of any length. */
    public Table summary() {
        return summarise().row();
    }

    private LogSummary summarise() {
        LogSummary summary = new LogSummary();
        LogLines.each(sources, summary::add);
        Require.that(summary.lines > 0, "The log is empty. Name one that pgbench --log wrote.");
        return summary;
    }
}
