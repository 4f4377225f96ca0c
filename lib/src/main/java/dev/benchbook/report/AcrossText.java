package dev.benchbook.report;

import static java.util.stream.Collectors.joining;

import dev.benchbook.chart.Chart;
import dev.benchbook.chart.ForestPlot;
import dev.benchbook.display.Bundle;
import dev.benchbook.display.Displayable;
import dev.benchbook.display.TableBuilder;
import dev.benchbook.display.TextTable;
import dev.benchbook.failure.Require;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.inference.Judgement;
import dev.benchbook.inference.RepeatedComparison;
import dev.benchbook.model.run.Run;
import dev.benchbook.store.EmbeddedRun;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import tech.tablesaw.api.Table;

/** Internal. Several runs of an experiment in words, tables and a plot. */
public record AcrossText(List<Run> runs, List<RepeatedComparison> comparisons) {
    private static final int MOST_SENTENCES = 3;
    private static final int FEW_RUNS = 4;
    private static final String MEAN = "mean";

    public static AcrossText of(List<Run> runs) {
        Require.that(runs.size() > 1, "across needs two or more runs. For one, show the results themselves.");
        Require.that(
                runs.stream()
                                .map(run ->
                                        List.of(run.header().id(), run.header().fingerprint()))
                                .distinct()
                                .count()
                        == runs.size(),
                "A run is given twice, and would count twice. An extended run has its earlier rounds. Give each run once.");
        List<String> metrics = runs.stream()
                .filter(run -> new Comparisons(run).headline().isPresent())
                .map(RunFacts::metric)
                .distinct()
                .toList();
        Require.that(
                metrics.size() <= 1,
                "The runs are judged on different metrics: " + String.join("; ", metrics)
                        + ". Give runs with one headline.");
        List<RepeatedComparison> comparisons = RepeatedComparison.of(runs);
        Require.that(!comparisons.isEmpty(), "None of the runs compares a variant with a baseline. Give runs that do.");
        return new AcrossText(runs, comparisons);
    }

    private record Row(String variant, String run, Judgement found) {}

    private static Stream<Row> rows(RepeatedComparison one) {
        return Stream.concat(
                one.byRun().entrySet().stream().map(run -> new Row(one.name(), "run " + run.getKey(), run.getValue())),
                Stream.of(new Row(one.name(), MEAN, one.mean()))
                        .filter(_ -> !one.counted().isEmpty()));
    }

    public Table table() {
        Map<String, RepeatedComparison> byName =
                comparisons.stream().collect(Collectors.toMap(RepeatedComparison::name, one -> one));
        Function<Row, Optional<RepeatedComparison>> ofMean = row -> Optional.ofNullable(byName.get(row.variant()))
                .filter(_ -> row.run().equals(MEAN));
        return RunTables.withComparison(
                TableBuilder.of(
                                "Across runs",
                                comparisons.stream().flatMap(AcrossText::rows).toList())
                        .text("variant", Row::variant)
                        .text("run", Row::run),
                Row::found,
                rows -> rows.text(
                                "agree",
                                row -> ofMean.apply(row)
                                        .map(one -> one.agree() ? "yes" : "no")
                                        .orElse(""))
                        .number(
                                "next_low",
                                row -> ofMean.apply(row)
                                        .map(one -> one.next().low())
                                        .orElse(Double.NaN))
                        .number(
                                "next_high",
                                row -> ofMean.apply(row)
                                        .map(one -> one.next().high())
                                        .orElse(Double.NaN)));
    }

    /** Where the runs' own rows would not fit, it has only the means. */
    public Chart chart() {
        List<Row> rows = comparisons.stream()
                .flatMap(AcrossText::rows)
                .filter(row -> Double.isFinite(row.found().ratio()))
                .toList();
        return ForestPlot.of(
                "Each run" + (rows.stream().anyMatch(row -> row.run().equals(MEAN)) ? ", and the mean of the runs" : "")
                        + ", with 95% intervals",
                "difference (%) in "
                        + RunFacts.metric(runs.stream()
                                .filter(Run::gaveFigures)
                                .findFirst()
                                .orElse(runs.getFirst())),
                rows.stream()
                        .filter(row ->
                                rows.size() <= ForestPlot.MAX_LINES || row.run().equals(MEAN))
                        .limit(ForestPlot.MAX_LINES)
                        .map(row -> new ForestPlot.Line(
                                row.variant() + ": " + row.run(),
                                row.run().equals(MEAN) ? "mean of runs" : "one run",
                                row.found().ratio(),
                                row.found().low(),
                                row.found().high(),
                                List.of(),
                                new ComparisonText(row.found()).caveat()))
                        .toList());
    }

    /** Rows of what differs, one of its values, and the numbers of the runs that have that. */
    public List<List<String>> differences() {
        List<Map<String, String>> facts = RunFacts.conditions(runs);
        return RunFacts.differing(facts)
                .flatMap(name -> IntStream.range(0, runs.size())
                        .boxed()
                        .collect(Collectors.groupingBy(
                                i -> facts.get(i).getOrDefault(name, RunFacts.ABSENT),
                                LinkedHashMap::new,
                                Collectors.mapping(i -> Integer.toString(i + 1), joining(", "))))
                        .entrySet()
                        .stream()
                        .map(value -> List.of(name, value.getKey(), value.getValue())))
                .toList();
    }

    public Bundle top() {
        List<RepeatedComparison> pooled =
                comparisons.stream().filter(one -> !one.counted().isEmpty()).toList();
        long differing = pooled.stream().filter(one -> !one.agree()).count();
        List<Headline> headlines = comparisons.size() <= MOST_SENTENCES
                ? comparisons.stream().map(AcrossText::headline).toList()
                : List.of(new Headline(
                        "The runs agree on " + (pooled.size() - differing) + " of " + pooled.size()
                                + " comparisons that they have in common.",
                        differing > 0 ? Headline.AMBER : Headline.GREY,
                        true));
        TextTable summary = TextTable.of(
                "",
                List.of("Variant", "runs counted", "they agree", "mean (95% interval)", "another run should find"),
                comparisons.stream().map(AcrossText::cells).toList());
        return Headline.render(
                headlines,
                List.of(summary),
                (pooled.isEmpty()
                                ? ""
                                : "The mean's interval allows for the variation between runs, as well as within them.")
                        + (pooled.stream().anyMatch(one -> one.counted().size() < FEW_RUNS)
                                ? " So few runs say little of that variation, which makes it wide: a further run narrows it more than further rounds."
                                : ""),
                comparisons.stream().flatMap(AcrossText::leftOut).toList());
    }

    private static Stream<Caveat> leftOut(RepeatedComparison one) {
        return one.byRun().entrySet().stream()
                .filter(run -> !one.counted().isEmpty() && !one.counted().contains(run.getKey()))
                .map(run -> Caveat.warning("Run " + run.getKey() + " is not in the mean: "
                        + Headline.of(run.getValue()).text()));
    }

    private static Headline headline(RepeatedComparison one) {
        Headline mean = Headline.of(one.mean());
        return one.counted().isEmpty()
                ? one.onlyRun()
                        .map(only -> {
                            Headline alone = Headline.of(only.getValue());
                            return new Headline(
                                    "In run " + only.getKey() + " alone, " + alone.text(), alone.colour(), true);
                        })
                        .orElse(mean)
                : new Headline(
                        "The " + one.counted().size() + " runs "
                                + (one.agree()
                                        ? "agree within their intervals"
                                        : "differ by more than their intervals allow")
                                + ". Over them, " + mean.text(),
                        one.agree() ? mean.colour() : Headline.AMBER,
                        true);
    }

    private static List<String> cells(RepeatedComparison one) {
        Optional<Map.Entry<Integer, Judgement>> only = one.onlyRun();
        if (only.isPresent()) {
            Judgement alone = only.get().getValue();
            return List.of(
                    one.name(),
                    "only " + only.get().getKey(),
                    "",
                    ComparisonText.cell(alone.ratio(), alone.low(), alone.high(), ComparisonText.isFar(alone.ratio())),
                    "");
        }
        if (one.counted().isEmpty()) {
            return List.of(
                    one.name(),
                    "none",
                    "",
                    new ComparisonText(one.mean()).warnings().getFirst(),
                    "");
        }
        Judgement mean = one.mean();
        boolean far = ComparisonText.isFar(mean.ratio())
                || ComparisonText.isFar(one.next().high());
        return List.of(
                one.name(),
                one.counted().stream().map(String::valueOf).collect(joining(", ")),
                one.agree() ? "yes" : "no",
                ComparisonText.cell(mean.ratio(), mean.low(), mean.high(), far),
                StringUtils.defaultString(StringUtils.substringBetween(
                                ComparisonText.cell(
                                        mean.ratio(),
                                        one.next().low(),
                                        one.next().high(),
                                        far),
                                "(",
                                ")"))
                        + (far ? "×" : "%"));
    }

    /** Which run is which, each with its trials, and what differs between them. */
    public List<Displayable> details() {
        List<List<String>> differences = differences();
        return Stream.<Displayable>concat(
                        IntStream.range(0, runs.size()).mapToObj(i -> withTrials(i + 1, runs.get(i))),
                        Stream.of(TextTable.of(
                                "",
                                List.of("What differs", "value", "in the runs"),
                                differences.isEmpty()
                                        ? List.of(List.of("nothing that is recorded", "", ""))
                                        : differences)))
                .toList();
    }

    private static Bundle withTrials(int number, Run run) {
        String line = "Run " + number + " is \"" + run.definition().name() + "\", "
                + run.header().id() + ". " + Provenance.of(List.of(run));
        Map<String, String> data =
                new HashMap<>(Headline.render(List.of(), line, List.of()).data());
        data.put(EmbeddedRun.MEDIA_TYPE, EmbeddedRun.pack(run));
        return new Bundle(data, Map.of());
    }
}
