package dev.benchbook.report;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.benchbook.chart.Chart;
import dev.benchbook.chart.Charts;
import dev.benchbook.chart.CurveCharts;
import dev.benchbook.chart.FlameGraphs;
import dev.benchbook.chart.ForestPlot;
import dev.benchbook.chart.TradeOffChart;
import dev.benchbook.display.TableBuilder;
import dev.benchbook.failure.Require;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.inference.Judgement;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.MetricNames;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.run.TrialMethod;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.stats.Estimate;
import dev.benchbook.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;

/** Internal. A run's charts. */
public record RunCharts(Run run) {
    private static final int MOST_COMPARISONS = 16;
    private static final int MOST_VARIANTS_BY_ROUND = 7;

    /** Every trial, by round or along a sweep, and under that each comparison's rounds and interval. */
    public Chart overview(@Nullable String metricName, boolean withWarnings) {
        Readings.Metric metric = new Comparisons(run).metric(metricName);
        List<ForestPlot.Line> lines = lines(metric, withWarnings);
        if (lines.isEmpty() || lines.size() > (isSuite() ? ForestPlot.MAX_LINES : MOST_COMPARISONS)) {
            return trials(metric);
        }
        // The queries of a suite have times that no one axis suits.
        return isSuite() ? forest(metric, lines) : trials(metric).above(forest(metric, lines));
    }

    /** A sweep's curves, or its intervals if it has no axis for them. It has both where the curves span so much that they hide the effects. */
    Chart ofSweep() {
        Readings.Metric metric = new Comparisons(run).metric(null);
        List<ForestPlot.Line> lines = lines(metric, false);
        if (lines.isEmpty() || lines.size() > ForestPlot.MAX_LINES) {
            return trials(metric);
        }
        if (swept().isEmpty()) {
            return forest(metric, lines);
        }
        DoubleSummaryStatistics range = run.trials().stream()
                .mapToDouble(trial -> trial.value(metric.name()))
                .filter(Double::isFinite)
                .summaryStatistics();
        return range.getMax() > ForestPlot.FAR * range.getMin() ? overview(null, false) : trials(metric);
    }

    private boolean isSuite() {
        Comparisons comparisons = new Comparisons(run);
        return SuiteTables.applyTo(run)
                && swept().isEmpty()
                && comparisons.suites().size() < comparisons.compared().size();
    }

    private List<ForestPlot.Line> lines(Readings.Metric metric, boolean withWarnings) {
        Comparisons comparisons = new Comparisons(run);
        boolean alone = isSuite() && comparisons.suites().size() == 1;
        List<ForestPlot.Line> lines = new ArrayList<>();
        for (Variant variant : comparisons.compared()) {
            Judgement comparison = comparisons.of(variant.name(), metric.name());
            SortedMap<Integer, Double> baseline = comparisons.byRound(variant.block(), metric.name());
            if (Double.isFinite(comparison.ratio())) {
                lines.add(new ForestPlot.Line(
                        alone ? variant.levels().getLast().level() : variant.name(),
                        swept().isPresent() ? curve(variant) : variant.suite(),
                        comparison.ratio(),
                        comparison.low(),
                        comparison.high(),
                        run.definition().schedule().order().batched()
                                ? List.of()
                                : comparisons.byRound(variant.name(), metric.name()).entrySet().stream()
                                        .filter(round -> baseline.containsKey(round.getKey()))
                                        .map(round -> round.getValue() / requireNonNull(baseline.get(round.getKey())))
                                        .toList(),
                        withWarnings ? new ComparisonText(comparison).caveat() : ""));
            }
        }
        if (isSuite()) {
            for (String name : comparisons.suites()) {
                Judgement mean = comparisons.of(name, metric.name());
                if (Double.isFinite(mean.ratio())) {
                    lines.add(new ForestPlot.Line(
                            (alone ? "" : name + ", ") + SuiteTables.MEAN,
                            name,
                            mean.ratio(),
                            mean.low(),
                            mean.high(),
                            List.of(),
                            withWarnings ? new ComparisonText(mean).caveat() : ""));
                }
            }
        }
        return lines;
    }

    private Chart forest(Readings.Metric metric, List<ForestPlot.Line> lines) {
        return ForestPlot.of(
                "Against "
                        + run.definition()
                                .variants()
                                .getFirst()
                                .levels()
                                .getFirst()
                                .label()
                        + (lines.stream().noneMatch(line -> Double.isFinite(line.high()))
                                ? ": too few rounds for an interval"
                                : run.definition().schedule().order().batched()
                                        ? ": the estimate with its 95% interval"
                                        : ": each round (faint), and the estimate with its 95% interval"),
                "difference in " + MetricNames.of(metric) + " (%); " + (metric.higherIsBetter() ? "higher" : "lower")
                        + " is better",
                lines);
    }

    private Chart trials(Readings.Metric metric) {
        String label = MetricNames.withUnit(metric);
        List<Trial> trials = run.definition().variants().stream()
                .flatMap(variant -> run.trialsOf(variant.name()).stream())
                .filter(trial -> trial.failure() == null)
                .toList();
        Function<Trial, Variant> variantOf = trial -> run.definition().variant(trial.variant());
        TableBuilder<Trial> rows = TableBuilder.of("", trials)
                .number("y", trial -> trial.value(metric.name()))
                .text(TrialMethod.COLUMN, trial -> trial.method().label());
        if (swept().isPresent()) {
            int factor = swept().orElseThrow();
            Function<Trial, String> level =
                    trial -> variantOf.apply(trial).levels().get(factor).level();
            String name =
                    run.definition().variants().getFirst().levels().get(factor).factor();
            Table table = (trials.stream().map(level).allMatch(Units::isSize)
                            ? rows.text("x", level)
                            : rows.number("x", trial -> Double.parseDouble(level.apply(trial))))
                    .text("by", trial -> curve(variantOf.apply(trial)))
                    .table();
            return CurveCharts.sweep(table, name, MetricNames.of(metric)).axes(name, label);
        }
        Table table = rows.text("by", Trial::variant).whole("x", Trial::round).table();
        return run.definition().variants().size() > MOST_VARIANTS_BY_ROUND
                        || trials.stream().allMatch(trial -> trial.round() == 1)
                ? Charts.trials(table, "y", "by").axes(label, "")
                : CurveCharts.dots(table, "x", "y", "by").axes("round", label).title("Every trial");
    }

    /** The position of the factor that makes the best x axis: numbers or sizes, and the most of them. */
    private Optional<Integer> swept() {
        return swept(2);
    }

    private Optional<Integer> swept(int moreLevelsThan) {
        IntFunction<List<String>> levels = factor -> run.definition().variants().stream()
                .map(variant -> variant.levels().get(factor).level())
                .distinct()
                .toList();
        return IntStream.range(
                        0, run.definition().variants().getFirst().levels().size() - (SuiteTables.applyTo(run) ? 1 : 0))
                .filter(factor -> !run.definition()
                                .variants()
                                .getFirst()
                                .levels()
                                .get(factor)
                                .factor()
                                .equals("variant")
                        && levels.apply(factor).size() > moreLevelsThan)
                .filter(factor -> levels.apply(factor).stream().allMatch(Units::isSize)
                        || levels.apply(factor).stream().allMatch(RunTables::isNumber))
                .boxed()
                .max(Comparator.comparingInt(factor -> levels.apply(factor).size()));
    }

    /** The name of the curve that a variant is on: its levels other than the swept one. */
    private String curve(Variant variant) {
        return curve(variant, swept().orElseThrow());
    }

    private static String curve(Variant variant, int factor) {
        Variant.Level along = variant.levels().get(factor);
        return variant.levels().stream()
                .filter(level -> !level.equals(along))
                .map(Variant.Level::label)
                .collect(joining(", "));
    }

    /** One metric against another, with a curve for each variant along the sweep that has the most levels. */
    public Chart tradeOff(String xName, String yName) {
        Comparisons comparisons = new Comparisons(run);
        Readings.Metric x = comparisons.metric(xName);
        Readings.Metric y = comparisons.metric(yName);
        int along = swept(1).orElseThrow(() -> new BenchbookException(
                "A curve needs a sweep over numbers, such as sweep(\"rate\", 1000, 2000, 4000). Add one."));
        List<TradeOffChart.Point> points = new ArrayList<>();
        for (Variant variant : run.definition().variants().stream()
                .sorted(Comparator.comparingDouble(
                        one -> size(one.levels().get(along).level())))
                .toList()) {
            List<Trial> trials = run.trialsOf(variant.name()).stream()
                    .filter(trial -> trial.failure() == null && trial.value(x.name()) > 0 && trial.value(y.name()) > 0)
                    .toList();
            Function<Readings.Metric, Estimate> mean = metric -> Estimate.of(trials.stream()
                    .mapToDouble(trial -> Math.log(trial.value(metric.name())))
                    .toArray());
            if (!trials.isEmpty()) {
                points.add(new TradeOffChart.Point(
                        variant.name(),
                        curve(variant, along),
                        mean.apply(x),
                        mean.apply(y),
                        variant.workload() instanceof Transactions load
                                && trials.stream()
                                        .anyMatch(trial -> load.client()
                                                .missesRate(trial.value("tps"), trial.value("transactions")))));
            }
        }
        return TradeOffChart.of(MetricNames.withUnit(x), MetricNames.withUnit(y), points);
    }

    private static double size(String level) {
        return RunTables.isNumber(level) ? Double.parseDouble(level) : (double) Units.parseSize(level);
    }

    public Chart timeline(List<String> asked) {
        Map<String, String> titles = new LinkedHashMap<>();
        run.trials().stream()
                .flatMap(trial -> trial.readings().timeline().stream())
                .forEach(series -> titles.put(series.name(), MetricNames.withUnit(series.name(), series.unit())));
        String cores =
                titles.keySet().stream().filter(name -> name.matches("cpu\\d+")).collect(joining(","));
        String throughput = run.trials().stream()
                .flatMap(trial -> trial.readings().throughput().stream())
                .map(Readings.Series::name)
                .findFirst()
                .orElseThrow(
                        () -> new BenchbookException(
                                "This run has no timeline: only a load of transactions or a JMH benchmark has one, and only from a trial that counts."));
        return CurveCharts.timeline(
                RunTables.timeline(run),
                "second",
                "variant",
                (asked.isEmpty()
                                ? Stream.of(throughput, "latency_mean", "meanwhile", "replay_lag", "cores")
                                        .filter(name -> name.equals("cores") || titles.containsKey(name))
                                        .toList()
                                : asked)
                        .stream()
                                .map(name -> name.equals("cores") ? cores : name)
                                .filter(name -> !name.isEmpty())
                                .toList(),
                name -> name.equals(cores) ? "CPU of each core (%)" : titles.getOrDefault(name, name));
    }

    public Chart flames(String variant, boolean againstBaseline) {
        Variant found = run.definition().variant(variant);
        Require.that(
                !againstBaseline || found.reference() != null,
                "\"" + variant + "\" is a baseline. Name a variant that is compared with it.");
        return FlameGraphs.of(
                "Where " + variant + " spends CPU time" + (againstBaseline ? ", against " + found.block() : ""),
                stacks(variant),
                againstBaseline ? stacks(found.block()) : Map.of());
    }

    /** Each stack's microseconds a transaction, over all the variant's trials. */
    private Map<String, Double> stacks(String variant) {
        List<Trial> profiled = run.trialsOf(variant).stream()
                .filter(trial -> trial.value("sampled_cpu") > 0)
                .toList();
        Require.that(
                !profiled.isEmpty(),
                "\"" + variant + "\" has no profile. "
                        + run.unavailableProbes().stream()
                                .filter(reason -> reason.contains("profile probe"))
                                .findFirst()
                                .orElse(run.status()
                                        .notRun()
                                        .getOrDefault(variant, "Add .probes(Probes.PROFILE) to the experiment.")));
        Map<String, Double> stacks = new HashMap<>();
        profiled.forEach(trial -> trial.readings().tallies().stream()
                .filter(tally -> tally.probe().equals("profile"))
                .forEach(tally -> stacks.merge(
                        tally.label(),
                        tally.value() / 100 * trial.value("sampled_cpu") / profiled.size(),
                        Double::sum)));
        return stacks;
    }
}
