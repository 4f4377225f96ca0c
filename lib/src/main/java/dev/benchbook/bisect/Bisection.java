package dev.benchbook.bisect;

import static java.util.stream.Collectors.joining;

import dev.benchbook.analysis.Results;
import dev.benchbook.chart.Chart;
import dev.benchbook.chart.Panel;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.Displayable;
import dev.benchbook.display.TableBuilder;
import dev.benchbook.display.Template;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Run;
import dev.benchbook.report.ComparisonText;
import dev.benchbook.source.Repository;
import dev.benchbook.text.Units;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import tech.tablesaw.api.Table;

/** What {@code bisect} found. As a cell's value it shows the culprits, what it could not tell, and the figure along the history. */
public final class Bisection implements Displayable {
    private final List<Repository.Commit> history;
    private final Stretch ends;
    private final Findings found;
    private final Readings.Metric metric;

    Bisection(List<Repository.Commit> history, Stretch ends, Findings found) {
        this.history = history;
        this.ends = ends;
        this.found = found;
        metric = new Comparisons(found.runs.getFirst()).headline().orElseThrow();
    }

    /** The full IDs of the commits that changed the figure, for better or worse, oldest first. With 95% confidence none is here wrongly. */
    public List<String> culprits() {
        return found.culprits.stream()
                .map(stretch -> history.get(stretch.to()).id())
                .toList();
    }

    /** The full IDs of the commits that could be neither blamed nor cleared, oldest first. */
    public List<String> undecided() {
        return found.undecided.keySet().stream()
                .flatMap(stretch -> history.subList(stretch.from() + 1, stretch.to() + 1).stream())
                .map(Repository.Commit::id)
                .toList();
    }

    /** The run of each step, in order. The first compares the two ends. */
    public List<Results> steps() {
        return found.runs.stream()
                .map(run -> Results.load(run.definition().name(), run.header().id()))
                .toList();
    }

    /** The commits that were passed over, and the reasons to doubt the steps that blame a commit. */
    public List<String> warnings() {
        return Stream.concat(
                        found.unusable.values().stream()
                                .map(reason -> "A commit was passed over. "
                                        + StringUtils.abbreviate(StringUtils.substringBefore(reason, "\n"), "…", 300)),
                        found.culprits.stream()
                                .flatMap(stretch -> new ComparisonText(stretch.comparison()).warnings().stream()))
                .distinct()
                .toList();
    }

    /** A row for each commit from the good one on: its status and, if it was measured, its ratio to the good one with a 95% interval. */
    public Table table() {
        return TableBuilder.of(
                        "History", IntStream.range(0, history.size()).boxed().toList())
                .whole("position", position -> position)
                .text("commit", position -> history.get(position).id())
                .text("subject", position -> history.get(position).subject())
                .text("status", this::status)
                .number("ratio", position -> level(position, 0))
                .number("low", position -> level(position, -1))
                .number("high", position -> level(position, 1))
                .table();
    }

    private double level(int position, int halfWidths) {
        Findings.Level level = found.levels.get(position);
        return level == null
                ? Double.NaN
                : Math.exp(level.change() + (halfWidths == 0 ? 0 : halfWidths * level.halfWidth()));
    }

    private String status(int position) {
        Predicate<Stretch> has = stretch -> stretch.from() < position && position <= stretch.to();
        if (found.unusable.containsKey(position)) {
            return "passed over";
        }
        return position == 0
                ? "start"
                : found.culprits.stream().anyMatch(has)
                        ? "culprit"
                        : found.cleared.stream().anyMatch(has) ? "cleared" : "undecided";
    }

    /** The figure at each commit that was measured, against the good one. */
    public Chart chart() {
        BiFunction<Integer, Integer, Double> percent =
                (position, halfWidths) -> 100 * (level(position, halfWidths) - 1);
        List<Integer> measured = List.copyOf(found.levels.keySet());
        List<Panel.Mark> marks = new ArrayList<>(List.of(new Panel.Mark(
                "measured",
                Panel.Shape.JOINED_DOTS,
                measured.stream().map(Integer::doubleValue).toList(),
                measured.stream().map(position -> percent.apply(position, 0)).toList())));
        measured.stream()
                .filter(position -> Double.isFinite(level(position, 1)))
                .forEach(position -> marks.add(new Panel.Mark(
                        "measured",
                        Panel.Shape.INTERVAL,
                        Collections.nCopies(2, position.doubleValue()),
                        List.of(percent.apply(position, -1), percent.apply(position, 1)))));
        found.culprits.forEach(stretch -> marks.add(new Panel.Mark(
                history.get(stretch.to()).shortId(),
                Panel.Shape.INTERVAL,
                List.of((double) stretch.from(), (double) stretch.to()),
                List.of(percent.apply(stretch.from(), 0), percent.apply(stretch.to(), 0)))));
        return new Chart(List.of(Panel.Axes.of(
                metric.name() + " along the history, with 95% intervals; "
                        + (metric.higherIsBetter() ? "higher" : "lower") + " is better",
                Panel.Axis.of("commits after " + history.getFirst().shortId()),
                Panel.Axis.of("difference in " + metric.name() + " (%)"),
                marks)));
    }

    private String range(Stretch stretch) {
        return history.get(stretch.from()).shortId() + ".."
                + history.get(stretch.to()).shortId();
    }

    private static String commits(int count) {
        return count + (count == 1 ? " commit" : " commits");
    }

    private static Map<String, String> line(String text, String colour) {
        return Map.of("text", text, "colour", colour, "font", "font-size:1.1em;font-weight:bold;");
    }

    private List<Map<String, String>> lines() {
        List<Map<String, String>> lines = new ArrayList<>();
        for (Stretch culprit : found.culprits) {
            Repository.Commit commit = history.get(culprit.to());
            lines.add(line(
                    commit.shortId() + " \"" + commit.subject() + "\" changed " + metric.name() + " by "
                            + culprit.describe() + ".",
                    (culprit.change() > 0) == metric.higherIsBetter() ? "#009E73" : "#D55E00"));
        }
        boolean searched = ends.isValid() && (ends.low() > 0 || ends.high() < 0);
        found.undecided.forEach((stretch, reason) -> lines.add(line(
                !searched
                        ? "Could not tell whether the two ends differ, so nothing was searched. " + reason
                        : "Could not tell for " + range(stretch) + ": over " + commits(stretch.to() - stretch.from())
                                + ", " + metric.name() + " changes by " + stretch.describe() + ". " + reason,
                "#999999")));
        return lines.isEmpty()
                ? List.of(line("The two ends are equivalent, so nothing was searched.", "#0072B2"))
                : lines;
    }

    private String context() {
        int cleared = found.cleared.stream()
                .mapToInt(stretch -> stretch.to() - stretch.from())
                .sum();
        return "Over the " + commits(ends.to()) + " in " + range(ends) + ", " + metric.name() + " changes by "
                + ends.describe() + "."
                + (found.runs.size() == 1
                        ? ""
                        : (cleared == 0
                                        ? ""
                                        : Units.format(
                                                " %s %s cleared, in stretches that change it by at most %.1f%%.",
                                                commits(cleared),
                                                cleared == 1 ? "is" : "are",
                                                100
                                                        * Math.expm1(found.cleared.stream()
                                                                .mapToDouble(Stretch::bound)
                                                                .max()
                                                                .orElseThrow())))
                                + " It took " + Units.count(found.runs.size(), "step") + " and "
                                + Units.count(
                                        found.runs.stream()
                                                .mapToInt(Run::rounds)
                                                .sum(),
                                        "round") + ". These intervals hold together at 95%.");
    }

    @Override
    public List<Bundle> render() {
        return Stream.concat(
                        Stream.of(Bundle.html(
                                Template.fill(
                                        "verdicts",
                                        Map.of("verdicts", lines(), "context", context(), "warnings", warnings())),
                                toString())),
                        found.runs.size() == 1 ? Stream.empty() : chart().render().stream())
                .toList();
    }

    @Override
    public String toString() {
        return Stream.of(
                        lines().stream().map(line -> line.get("text")),
                        Stream.of(context()),
                        warnings().stream().map("Warning: "::concat))
                .flatMap(part -> part)
                .collect(joining("\n"));
    }
}
