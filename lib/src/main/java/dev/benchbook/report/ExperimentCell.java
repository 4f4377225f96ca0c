package dev.benchbook.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.run.Run;
import dev.benchbook.text.Call;
import dev.benchbook.text.Json;
import dev.benchbook.text.Privacy;
import dev.benchbook.text.Secrets;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Internal. The cell that defines a run's experiment. It runs nothing that the run names. */
public final class ExperimentCell {
    private static final double USUAL_MARGIN = 0.01;

    private final Run run;
    private final Definition definition;
    /** The lines before the experiment. */
    private final List<String> preamble = new ArrayList<>();
    /** The variable for each secret's mark. */
    private final Map<String, String> secrets = new HashMap<>();
    /** What takes the place of the path of each file that the cell makes. */
    private final Map<String, String> files = new LinkedHashMap<>();

    private ExperimentCell(Run run) {
        this.run = run;
        definition = Json.MAPPER.convertValue(
                Privacy.rewritten(Json.MAPPER.valueToTree(run.definition()), run::withHomeMarks), Definition.class);
    }

    /** {@code origins} has, for the path of each file that was built for the run, the calls that build it. */
    public static String of(Run run, Map<String, String> origins) {
        ExperimentCell cell = new ExperimentCell(run);
        origins.forEach((path, calls) -> cell.files.put(
                Call.path(Privacy.withHomeMark(path)).toString(), Privacy.withHomeMark(Secrets.hidden(calls))));
        return cell.text();
    }

    private String text() {
        preamble.add(Call.comment("The experiment of the run " + run.header().id()
                + ". Read it first: run() runs its commands with your rights."));
        Stream.ofNullable(definition.system())
                .flatMap(system -> system.note().stream())
                .map(Call::comment)
                .forEach(preamble::add);
        definition
                .unmatched()
                .forEach(member ->
                        preamble.add(Call.comment("Left out, as not every variant had it: " + member.describe())));
        Map<String, List<String>> bySource = new TreeMap<>();
        Secrets.marks(List.of(definition, files))
                .forEach((name, marks) -> bySource.computeIfAbsent(
                                name.toUpperCase(Locale.ROOT).replaceAll("\\W", "_"), _ -> new ArrayList<>())
                        .addAll(marks));
        bySource.forEach((source, marks) -> marks.forEach(mark ->
                askFor(mark, source + (marks.size() == 1 ? "" : "_" + (marks.indexOf(mark) + 1)))));
        run.header().inputs().forEach(this::bring);
        Call start = Call.of(
                "Experiment.of",
                definition.name(),
                Stream.ofNullable(definition.system())
                        .map(system -> Call.code(filled(system.call().toString())))
                        .toList());
        Call experiment = withSchedule(DesignCalls.after(start, definition.variants(), this::filled))
                .thenIf(definition.margin() != USUAL_MARGIN, "margin", definition.margin())
                .thenEach(
                        Stream.ofNullable(definition.headline()).toList(), (so, metric) -> so.then("headline", metric))
                .thenIf(
                        !definition.probes().isEmpty(),
                        "probes",
                        definition.probes().stream()
                                .map(probe -> Call.code("Probes."
                                        + probe.toUpperCase(Locale.ROOT).replaceAll("\\W", "")))
                                .toList());
        return String.join("\n", preamble) + "\nvar experiment = " + String.join("\n    ", experiment.parts()) + ";\n";
    }

    private void askFor(String mark, String source) {
        String variable = "secret" + (secrets.size() + 1);
        String name = StringUtils.substringBetween(mark, ":", ":");
        secrets.put(mark, variable);
        preamble.add("var " + variable + " = "
                + Call.of(
                        "Objects.requireNonNull",
                        Call.of("System.getenv", source),
                        "The run had the secret " + name + ", and did not store it. Set the variable " + source + ".")
                + ";");
    }

    /** A file that is not here as the run had it is written to a new folder, so that none of the reader's is overwritten. */
    private void bring(Run.Input input) {
        String path = run.withHomeMarks(input.path());
        if (input.text() == null) {
            preamble.add(Call.comment("It needs " + path + ", of which the run has no copy."));
        } else if (!holds(Privacy.withOwnHome(path), Privacy.withOwnHome(run.withHomeMarks(input.text())))) {
            String variable = "file" + (files.size() + 1);
            Call copy = Call.of("Files.createTempDirectory", "run").then("resolve", path.replaceFirst("(?s).*/", ""));
            preamble.add("var " + variable + " = "
                    + filled(Call.of("Files.writeString", copy, run.withHomeMarks(input.text()))
                            .toString()) + ";");
            files.put(Call.path(path).toString(), variable);
        }
    }

    private static boolean holds(String path, String text) {
        try {
            return new File(path).length() == text.getBytes(UTF_8).length
                    && Files.isRegularFile(Path.of(path))
                    && Files.readString(Path.of(path)).equals(text);
        } catch (IOException e) {
            return false;
        }
    }

    /** With expressions in place of the marks and of the files that the cell writes. */
    private String filled(String java) {
        String filled = java;
        for (Map.Entry<String, String> file : files.entrySet()) {
            filled = filled.replace(file.getKey(), file.getValue());
        }
        for (Map.Entry<String, String> secret : secrets.entrySet()) {
            filled = spliced(filled, secret.getKey(), secret.getValue());
        }
        return spliced(filled, Privacy.HOME_MARK, "System.getProperty(\"user.home\")");
    }

    /** A mark stands only in a string literal, at whose start or end it may be. */
    private static String spliced(String java, String mark, String expression) {
        return Pattern.compile("((?<!\\\\)\")?" + Pattern.quote(mark) + "(\")?")
                .matcher(java)
                .replaceAll(found -> Matcher.quoteReplacement((found.group(1) == null ? "\" + " : "")
                        + expression
                        + (found.group(2) == null ? " + \"" : "")));
    }

    private Call withSchedule(Call call) {
        Schedule schedule = definition.schedule();
        Schedule.Rounds order = schedule.order();
        Schedule.Precision precision = order.precision();
        boolean extended = run.status().extension() != null;
        Call timed = call.thenIf(!schedule.warmupMayGrow(), "warmup", schedule.warmup())
                .then("measure", schedule.measure())
                .thenIf(
                        extended || order.rounds() != Schedule.MAX_ROUNDS,
                        "rounds",
                        extended ? run.rounds() : order.rounds());
        if (!extended) {
            timed = ifSet(timed, "within", order.budget()).thenIf(order.fewest() > 0, "atLeast", order.fewest());
            timed = precision == null ? timed : timed.then("untilPrecision", precision.halfWidth(), precision.budget());
        }
        timed = ifSet(timed, "gate", order.gate());
        timed = ifSet(timed, "slices", schedule.slicing().slice());
        timed = ifSet(timed, "timeout", schedule.timeout());
        return ifSet(timed, "seed", order.seed())
                .thenIf(schedule.slicing().whole(), "wholeTrials")
                .thenIf(order.batched(), "batched")
                .thenIf(!schedule.data().prewarm(), "prewarm", false)
                .thenIf(schedule.data().resetEvery() == 0, "neverReset")
                .thenIf(
                        schedule.data().resetEvery() > 1,
                        "resetEvery",
                        schedule.data().resetEvery());
    }

    private static Call ifSet(Call call, String method, @Nullable Object value) {
        return value == null ? call : call.then(method, value);
    }
}
