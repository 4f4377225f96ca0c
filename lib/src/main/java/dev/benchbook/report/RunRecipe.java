package dev.benchbook.report;

import static java.util.stream.Collectors.joining;

import dev.benchbook.display.TextTable;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.workload.WorkloadCall;
import dev.benchbook.text.Units;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.WordUtils;

/**
 * Internal. All that is needed to repeat a run, for a reader. The server, the workloads and the treatments are the calls
 * that make them. What all variants share is said once, and what a level decides once for that level.
 */
public final class RunRecipe {
    private static final int LONGEST_FILE_SHOWN = 8000;
    private static final int MAIL_WIDTH = 72;

    private final Run run;
    private final List<Item> items = new ArrayList<>();

    /** {@code verbatim} text is code, and must not be wrapped. */
    private record Item(String name, String text, boolean verbatim) {}

    public RunRecipe(Run run) {
        this(run, LONGEST_FILE_SHOWN);
    }

    /** With every stored file in full, for somebody who is about to run it. */
    public static RunRecipe whole(Run run) {
        return new RunRecipe(run, Integer.MAX_VALUE);
    }

    private RunRecipe(Run run, int longestFile) {
        this.run = run;
        Stream.ofNullable(run.definition().system())
                .forEach(system -> add("Server", String.join("\n", system.call().parts()), true));
        add(
                "Variants",
                String.join("; ", levels().stream().map(Variant.Level::label).toList()),
                false);
        addVariants();
        run.header()
                .inputs()
                .forEach(input -> add(
                        "The file " + input.path(),
                        input.text() != null && input.text().length() <= longestFile
                                ? input.text()
                                : "hash " + input.hash()
                                        + (input.text() == null
                                                ? "; not stored with the run"
                                                : "; stored with the run"),
                        true));
        add("Schedule", schedule(run), false);
        add("Probes", String.join(", ", run.definition().probes()), false);
        add("Seed", Long.toString(run.header().seed()), false);
        add("Benchbook", run.header().benchbook() + ", run " + run.header().id(), false);
    }

    private void add(String name, String text, boolean verbatim) {
        if (!text.isBlank()) {
            items.add(new Item(name, text.stripTrailing(), verbatim));
        }
    }

    /** Factor by factor. */
    private List<Variant.Level> levels() {
        List<Variant> variants = run.definition().variants();
        return IntStream.range(0, variants.getFirst().levels().size())
                .boxed()
                .flatMap(factor ->
                        variants.stream().map(variant -> variant.levels().get(factor)))
                .distinct()
                .toList();
    }

    private void addVariants() {
        Map<Variant, Set<Item>> left = new LinkedHashMap<>();
        run.definition().variants().forEach(variant -> left.put(variant, properties(variant)));
        addShared("", List.copyOf(left.values()));
        levels().forEach(level -> addShared(
                level.label() + ": ",
                left.entrySet().stream()
                        .filter(one -> one.getKey().levels().contains(level))
                        .map(Map.Entry::getValue)
                        .toList()));
        left.forEach((variant, own) -> addShared(variant.name() + ": ", List.of(own)));
    }

    /** Moves the items that all these variants have to the list. Short ones of one name share a row. */
    private void addShared(String prefix, List<Set<Item>> variants) {
        List<Item> shared = variants.getFirst().stream()
                .filter(item -> variants.stream().allMatch(other -> other.contains(item)))
                .toList();
        variants.forEach(own -> shared.forEach(own::remove));
        shared.stream()
                .collect(Collectors.groupingBy(Item::name, LinkedHashMap::new, Collectors.toList()))
                .forEach((name, same) -> add(
                        prefix.isEmpty() ? StringUtils.capitalize(name) : prefix + name,
                        same.stream()
                                .map(Item::text)
                                .collect(joining(same.getFirst().verbatim() ? "\n" : ", ")),
                        same.getFirst().verbatim()));
    }

    private Set<Item> properties(Variant variant) {
        Set<Item> properties = new LinkedHashSet<>();
        Stream.ofNullable(run.header().builds().get(variant.name()))
                .forEach(build -> properties.add(new Item(
                        "build",
                        build.version() + ", hash " + build.hash() + (build.assertions() ? ", with assertions" : ""),
                        false)));
        WorkloadCall.of(variant.workload()).parts().forEach(part -> properties.add(new Item("workload", part, true)));
        variant.treatments().forEach(treatment -> properties.add(new Item("treatment", treatment.call(), true)));
        return properties;
    }

    static String schedule(Run run) {
        Schedule schedule = run.definition().schedule();
        Schedule.Rounds order = schedule.order();
        Duration slice = schedule.slicing().slice();
        return Stream.of(
                        Units.count(run.rounds(), "round"),
                        order.budget() == null ? "" : "within " + Units.time(order.budget()),
                        order.precision() == null
                                ? ""
                                : "until a precision of "
                                        + Units.figure(100 * order.precision().halfWidth()) + "% or for "
                                        + Units.time(order.precision().budget()),
                        order.fewest() == 0 ? "" : "at least " + order.fewest(),
                        order.gate() == null ? "" : "a gate at " + Units.figure(100 * order.gate()) + "%",
                        "warm-up " + exactly(schedule.warmup()),
                        "measure " + exactly(schedule.measure()),
                        order.batched() ? "batched" : "",
                        schedule.slicing().whole()
                                ? "whole trials"
                                : slice == null ? "" : "slices of " + exactly(slice),
                        schedule.data().prewarm() ? "" : "no prewarming",
                        switch (schedule.data().resetEvery()) {
                            case 0 -> "data never reset";
                            case 1 -> "";
                            default -> "data reset every " + schedule.data().resetEvery() + " trials";
                        },
                        schedule.timeout() == null ? "" : "timeout " + exactly(schedule.timeout()),
                        "margin " + Units.figure(100 * run.definition().margin()) + "%")
                .filter(part -> !part.isEmpty())
                .collect(joining(", "));
    }

    private static String exactly(Duration time) {
        return time.toMillis() % 1000 == 0 ? time.toSeconds() + " s" : time.toMillis() + " ms";
    }

    /** A name and its text for each item. */
    public List<List<String>> rows() {
        return items.stream().map(item -> List.of(item.name(), item.text())).toList();
    }

    TextTable table() {
        return new TextTable(
                "",
                List.of("Experiment", run.definition().name()),
                List.of(false, false),
                rows(),
                "Results.read(path) opens the notebook or report that shows this. Its toJava() gives the cell, to run on your machine.");
    }

    /** Code stays as it was typed, however long its lines. */
    public String text() {
        return items.stream().map(RunRecipe::text).collect(joining("\n"));
    }

    private static String text(Item item) {
        String line = item.name() + ": " + item.text();
        if (!item.verbatim()) {
            return WordUtils.wrap(line, MAIL_WIDTH - 4, "\n    ", false);
        }
        return line.length() <= MAIL_WIDTH && line.lines().count() == 1
                ? line
                : item.name() + ":\n" + item.text().indent(4).stripTrailing();
    }

    /** In a fence that nothing in it can close. */
    String markdown() {
        String text = text();
        String fence = "`"
                .repeat(Pattern.compile("`+")
                        .matcher(text)
                        .results()
                        .mapToInt(ticks -> ticks.group().length() + 1)
                        .reduce(3, Math::max));
        return fence + "\n" + text + "\n" + fence + "\n";
    }
}
