package dev.benchbook.formats;

import static java.util.Objects.requireNonNull;

import dev.benchbook.failure.Require;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;

/** Parses the runs in a tool's output, line by line. Unrecognised lines are ignored. */
final class ToolOutputParser {
    private static final int MAX_LINE_LENGTH = 2000;
    private static final String NUMBER = "(\\d{1,15}+(?:[.,]\\d++)?+)";
    private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*+m");
    private static final Pattern QUOTING = Pattern.compile("^(?:[\\s\\h>|#]|(?:DEBUG|INFO|LOG): )++");
    private static final Pattern STATEMENT = Pattern.compile(
            "(\\d{1,9}+[.,]\\d++)(?:\\s++(\\d{1,15}+)(?=\\s))?(?:\\s++(\\d{1,15}+)(?=\\s))?\\s++(\\S.*)");

    /**
     * Output with a figure or an error contains one of these. Other text, such as a large CSV file, skips the rules.
     */
    private static final List<String> MARKERS = List.of(
            "tps =",
            "tps\u00a0=",
            "progress:",
            "pgbench:",
            " aborted",
            " got an error",
            " tuples",
            "creating tables",
            "NOPM",
            " tpm",
            "Vuser ",
            "Virtual User",
            "tps: ",
            "eps: ",
            "per sec",
            "FATAL: ");

    /** Maps the labels in pgbench's summary to figure names. */
    private static final Map<String, String> LABELS = Map.of(
            "scaling factor",
            "scale",
            "number of clients",
            "clients",
            "number of threads",
            "threads",
            "duration",
            "seconds",
            "latency average",
            "latency_ms",
            "number of failed transactions",
            "failed",
            "number of transactions skipped",
            "skipped",
            "total number of retries",
            "retries",
            "number of transactions actually processed",
            "transactions",
            "number of processed transactions",
            "transactions");

    private record Rule(Matcher matcher, Consumer<Matcher> action) {}

    private final List<ImportedRun> runs = new ArrayList<>();
    private final List<Rule> rules = new ArrayList<>();
    private ImportedRun run = new ImportedRun("");
    private boolean inStatements;
    private int lineNumber;
    private int initialisationLine;

    /** Reads text whose lines end in LF. */
    ToolOutputParser(String text) {
        pgbench();
        others();
        List<String> plain = MARKERS.stream().anyMatch(text::contains)
                ? text.lines().map(ToolOutputParser::plain).toList()
                : List.of();
        LinePrefixes prefixes = new LinePrefixes(plain);
        for (String line : plain) {
            lineNumber++;
            for (String candidate : prefixes.candidates(line)) {
                if (read(QUOTING.matcher(candidate).replaceFirst(""))) {
                    break;
                }
            }
        }
        runs.removeIf(one -> !one.hasFigure() && !one.aborted);
    }

    static String withoutColour(String text) {
        return text.indexOf('\033') < 0 ? text : COLOUR.matcher(text).replaceAll("");
    }

    private static String plain(String line) {
        return line.length() > MAX_LINE_LENGTH
                ? ""
                : withoutColour(line).replace('\u00a0', ' ').strip();
    }

    /** Applies the first matching rule. Returns whether the line was recognised. */
    private boolean read(String line) {
        if (inStatements && statement(line)) {
            return true;
        }

        for (Rule rule : rules) {
            if (rule.matcher().reset(line).lookingAt()) {
                inStatements = false;
                rule.action().accept(rule.matcher());
                return true;
            }
        }
        return false;
    }

    private void on(String pattern, Consumer<Matcher> action) {
        rules.add(new Rule(Pattern.compile(pattern.replace("#", NUMBER)).matcher(""), action));
    }

    /** Returns the current run, after starting a new one if the tool differs or {@code startNew} is set. */
    private ImportedRun of(String tool, boolean startNew) {
        if (startNew || !run.tool.equals(tool)) {
            run = new ImportedRun(tool);
            runs.add(run);
        }
        return run;
    }

    private static double value(@Nullable String text) {
        return text == null ? Double.NaN : Double.parseDouble(text.replace(',', '.'));
    }

    private void progress(String tool, double second, double throughput, double latency) {
        of(
                        tool,
                        run.hasSummary()
                                || (!run.progress.isEmpty()
                                        && second <= run.progress.getLast().second()))
                .progress
                .add(new ImportedRun.Progress(second, throughput, latency));
    }

    private void pgbench() {
        on("pgbench \\(\\d", _ -> of("pgbench", run.hasSummary() || run.announced).announced = true);
        on("starting vacuum", _ -> of("pgbench", run.hasFigure() || run.aborted));
        on(
                "progress: # s, # tps(?:, lat # ms)?",
                m -> progress("pgbench", value(m.group(1)), value(m.group(2)), value(m.group(3))));
        on(
                "transaction type: *(.*)",
                m -> of("pgbench", run.hasSummary() || !run.workload.isEmpty()).workload = m.group(1));
        on("(" + String.join("|", LABELS.keySet()) + ") ?[:=] #(?:/#)?", m -> {
            of("pgbench", run.hasSummary()).figures.put(requireNonNull(LABELS.get(m.group(1))), value(m.group(2)));
            if (m.group(3) != null) {
                run.figures.put("planned", value(m.group(3)));
            }
        });
        on("tps = # *(?:\\((including|excluding|without)|$)", m -> {
            // With -C, "including reconnection times" is the only figure.
            String name = "including".equals(m.group(2)) ? "with_connection" : "throughput";
            of("pgbench", run.figures.containsKey(name) || run.figures.containsKey("throughput"))
                    .figures
                    .put(name, value(m.group(1)));
        });
        on(
                "(?:pgbench: (?:error|fatal): *)?[Cc]lient \\d+ (?:script \\d+ )?(?:aborted|got an error).*",
                m -> abort(of("pgbench", run.hasSummary()), m.group()));
        on("(?:pgbench: (?:error|fatal): *)?Run was aborted.*", m -> {
            if (!run.hasFigure()
                    && runs.size() > 1
                    && runs.get(runs.size() - 2).hasSummary()
                    && !run.announced) { // its errors were printed after its summary
                ImportedRun errors = runs.removeLast();
                run = runs.getLast();
                run.error = errors.error;
            }
            abort(of("pgbench", false), m.group());
        });
        on("pgbench: (?:error|fatal): .*", m -> abort(of("pgbench", run.hasSummary()), m.group()));
        on(
                "SQL script \\d+: *(.*)",
                m -> of("pgbench", false).scripts.add(new ImportedRun.Script(m.group(1), new HashMap<>())));
        on("- weight: #", m -> ofScript("weight", m.group(1)));
        on("- latency average = #", m -> ofScript("latency_ms", m.group(1)));
        on("- number of failed transactions: #", m -> ofScript("failed", m.group(1)));
        on("- (?:number of transactions actually processed: )?#.*tps = #\\)", m -> {
            ofScript("transactions", m.group(1));
            ofScript("throughput", m.group(2));
        });
        on("(?:- )?statement latencies in milliseconds", _ -> inStatements = true);
        on(
                "\\d+ of \\d+ tuples|creating tables",
                _ -> initialisationLine = initialisationLine == 0 ? lineNumber : initialisationLine);
    }

    private void others() {
        on("(?:.*?[\\s:])??System achieved # NOPM from # ", m -> hammerDb(m.group(1), m.group(2)));
        on("(?:.*?[\\s:])??System achieved # [\\w ]*TPM at # NOPM", m -> hammerDb(m.group(2), m.group(1)));
        on("Vuser \\d+:FINISHED FAILED|Error in Virtual User \\d+:.*", m -> abort(of("hammerdb", false), m.group()));
        on("Vuser 1:Beginning rampup|Hammerdb Transaction Counter Log", _ -> of("hammerdb", run.hasFigure()));
        on(
                "# \\w+ tpm\\b",
                m -> { // the counter goes on after the result
                    if (!run.tool.equals("hammerdb") || !run.hasSummary()) {
                        progress("hammerdb", run.progress.size() + 1, value(m.group(1)), Double.NaN);
                    }
                });
        on("sysbench \\d", _ -> of("sysbench", true));
        on("Number of threads: #", m -> of("sysbench", run.hasSummary()).figures.put("clients", value(m.group(1))));
        on(
                "\\[ *#s *] (?:thds|threads): \\d+,? (?:tps|eps): #",
                m -> progress("sysbench", value(m.group(1)), value(m.group(2)), Double.NaN));
        on(
                "transactions: +# +\\(# per sec",
                m -> of("sysbench", run.hasSummary())
                        .figures
                        .putAll(Map.of("transactions", value(m.group(1)), "throughput", value(m.group(2)))));
        on("events per second: +#", m -> {
            of("sysbench", run.hasSummary()).figures.put("throughput", value(m.group(1)));
            run.unit = "events/s";
        });
        Map.of("ignored errors", "failed", "total time", "seconds", "avg", "latency_ms")
                .forEach((label, name) -> on(label + ": +#", m -> {
                    if (run.tool.equals("sysbench")) {
                        run.figures.putIfAbsent(name, value(m.group(1)));
                    }
                }));
        on("FATAL: .*", m -> {
            if (run.tool.equals("sysbench")) {
                abort(run, m.group());
            }
        });
    }

    private void hammerDb(String newOrders, String transactions) {
        of("hammerdb", run.hasSummary())
                .figures
                .putAll(Map.of("throughput", value(newOrders), "tpm", value(transactions)));
        run.unit = "nopm";
    }

    private void abort(ImportedRun which, String message) {
        which.aborted = true;
        if (which.error.isEmpty()) {
            which.error = message;
            which.errorLine = lineNumber;
        }
    }

    private void ofScript(String name, String figure) {
        if (!run.scripts.isEmpty()) {
            run.scripts.getLast().figures().put(name, value(figure));
        }
    }

    private boolean statement(String line) {
        Matcher m = STATEMENT.matcher(line);
        return m.matches()
                && run.statements.add(new ImportedRun.Statement(
                        run.scripts.isEmpty()
                                ? run.workload
                                : run.scripts.getLast().name(),
                        m.group(4),
                        value(m.group(1)),
                        value(m.group(2)),
                        value(m.group(3))));
    }

    boolean hasRuns() {
        return runs.stream().anyMatch(ImportedRun::hasFigure);
    }

    /** Throws if the text is a tool's output but has no figures: every run aborted, or it is only initialisation. */
    void throwIfNoFigures() {
        if (!hasRuns()) {
            runs.forEach(one -> Require.that(
                    false,
                    "The run was aborted before it gave any figure. Line " + one.errorLine + " says: " + one.error
                            + "\nCorrect that and run it again."));
            Require.that(
                    initialisationLine == 0,
                    "From line " + initialisationLine
                            + " on this is pgbench making its tables, and no run follows. Give the output of a run, with its tps line.");
        }
    }

    Table table(Runs.Part part) {
        return new ImportedTables(runs).table(part);
    }
}
