package dev.benchbook.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.benchbook.analysis.Verdict;
import dev.benchbook.diagnostic.SettingDifferences;
import dev.benchbook.display.TableBuilder;
import dev.benchbook.failure.Require;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.inference.Effects;
import dev.benchbook.inference.Judgement;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.MetricNames;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.run.TrialMethod;
import dev.benchbook.text.Spelling;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;

/** Internal. A run's records as Tablesaw tables. */
public final class RunTables {
    private static final List<Double> PERCENTILES =
            List.of(0.0, 25.0, 50.0, 75.0, 90.0, 95.0, 99.0, 99.9, 99.99, 100.0);

    private RunTables() {}

    /** A value with the trial that it belongs to. */
    private record Part<T>(Trial trial, T value) {}

    private static <T> TableBuilder<Part<T>> parts(String name, Run run, Function<Trial, Stream<T>> values) {
        return TableBuilder.of(
                        name,
                        run.trials().stream()
                                .flatMap(trial -> values.apply(trial).map(value -> new Part<>(trial, value)))
                                .toList())
                .text("variant", part -> part.trial().variant())
                .whole("round", part -> part.trial().round());
    }

    /** A row for each trial, with the metrics of one source. */
    public static Table trials(Run run, String source) {
        TableBuilder<Trial> rows = TableBuilder.of(run.definition().name(), run.trials())
                .text("variant", Trial::variant)
                .whole("round", Trial::round);
        Set<String> metrics = new LinkedHashSet<>();
        new Comparisons(run)
                .metrics().stream()
                        .filter(metric -> metric.source().equals(source))
                        .forEach(metric -> metrics.add(metric.name()));
        boolean ofWorkload = source.equals("workload");
        if (ofWorkload) {
            run.definition()
                    .variants()
                    .forEach(variant -> metrics.add(variant.workload().mainMetric()));
        }
        metrics.forEach(metric -> rows.number(metric, trial -> trial.value(metric)));
        withLevels(rows, run, Trial::variant);
        if (!ofWorkload) {
            return rows.table();
        }
        if (run.trials().stream().anyMatch(trial -> trial.conditions().drawn().containsKey("node"))) {
            rows.text("node", trial -> trial.conditions().drawn().getOrDefault("node", ""));
        }
        return rows.text("method", trial -> trial.method().sliced() ? "slices" : "whole")
                .text("status", trial -> trial.failure() == null ? "complete" : "failed")
                .text(TrialMethod.COLUMN, trial -> trial.method().label())
                .table();
    }

    /** A metric that is ever zero has no geometric mean. */
    public static Table means(Run run, List<String> names) {
        Comparisons comparisons = new Comparisons(run);
        List<Readings.Metric> metrics = names.stream().map(comparisons::metric).toList();
        Predicate<Readings.Metric> positive =
                metric -> run.trials().stream().noneMatch(trial -> trial.value(metric.name()) <= 0);
        TableBuilder<Variant> rows = TableBuilder.of(
                metrics.stream()
                        .map(metric -> (positive.test(metric) ? "geometric" : "arithmetic") + " mean of "
                                + MetricNames.withUnit(metric))
                        .collect(Collectors.collectingAndThen(joining("; "), StringUtils::capitalize)),
                run.definition().variants());
        withLevels(
                run.definition().variants().getFirst().levels().size() == 1
                        ? rows.text("variant", Variant::name)
                        : rows,
                run,
                Variant::name);
        metrics.forEach(metric -> rows.number(metric.name(), variant -> {
            DoubleStream values =
                    DoubleStream.of(Comparisons.array(comparisons.byRound(variant.name(), metric.name())));
            return positive.test(metric)
                    ? Math.exp(values.map(Math::log).average().orElse(Double.NaN))
                    : values.average().orElse(Double.NaN);
        }));
        return rows.table();
    }

    /** Adds a column for each factor of the design, given each row's variant. */
    public static <T> TableBuilder<T> withLevels(TableBuilder<T> rows, Run run, Function<T, String> variant) {
        List<Variant> variants = run.definition().variants();
        List<Variant.Level> factors = variants.getFirst().levels();
        for (int i = 0; i < factors.size(); i++) {
            Map<String, String> levels = new HashMap<>();
            for (Variant one : variants) {
                levels.put(one.name(), one.levels().get(i).level());
            }
            Function<T, String> level = row -> requireNonNull(levels.get(variant.apply(row)));
            String factor = factors.get(i).factor();
            if (factor.equals("variant")) {
                if (factors.size() > 1) {
                    rows.text("treatment", level);
                }
            } else if (levels.values().stream().allMatch(RunTables::isNumber)) {
                rows.level(factor, row -> Double.parseDouble(level.apply(row)));
            } else {
                rows.text(factor, level);
            }
        }
        return rows;
    }

    private static <T> Table withLevels(TableBuilder<Part<T>> rows, Run run) {
        return withLevels(rows, run, part -> part.trial().variant()).table();
    }

    /** Adds the columns of a comparison, then those of {@code more}, and last its warnings. */
    public static <T> Table withComparison(
            TableBuilder<T> rows, Function<T, Judgement> compare, UnaryOperator<TableBuilder<T>> more) {
        IdentityHashMap<T, Judgement> known = new IdentityHashMap<>();
        Function<T, Judgement> once = record -> known.computeIfAbsent(record, compare);
        rows.number("ratio", record -> once.apply(record).ratio())
                .number(
                        "low",
                        record -> once.apply(record).verdict() == Verdict.NOT_RUN
                                ? Double.NaN
                                : once.apply(record).low())
                .number(
                        "high",
                        record -> once.apply(record).verdict() == Verdict.NOT_RUN
                                ? Double.NaN
                                : once.apply(record).high())
                .text("verdict", record -> once.apply(record).verdict().name());
        return more.apply(rows)
                .text("warnings", record -> new ComparisonText(once.apply(record)).caveat())
                .table();
    }

    public static Table evidence(Run run) {
        return parts("Evidence", run, trial -> trial.conditions().evidence().stream())
                .text("when", part -> part.value().when())
                .text("subject", part -> part.value().subject())
                .text("expected", part -> part.value().expected())
                .text("found", part -> part.value().found())
                .flag("holds", part -> part.value().holds())
                .table();
    }

    public static Table settings(Run run) {
        return parts(
                        "Effective settings",
                        run,
                        trial -> new TreeMap<>(trial.conditions().settings()).entrySet().stream())
                .text("name", part -> part.value().getKey())
                .text("value", part -> part.value().getValue())
                .table()
                .removeColumns("round")
                .dropDuplicateRows();
    }

    public static Table timeline(Run run) {
        TableBuilder<Part<Integer>> rows = parts(
                        "Timeline",
                        run,
                        trial -> trial.readings().timeline().stream()
                                .flatMap(series -> IntStream.range(
                                                series.firstSecond(),
                                                series.firstSecond()
                                                        + series.values().size())
                                        .boxed())
                                .distinct()
                                .sorted())
                .whole("second", Part::value)
                .flag("warmup", part -> part.value() < 0);
        run.trials().stream()
                .flatMap(trial -> trial.readings().timeline().stream())
                .map(Readings.Series::name)
                .distinct()
                .forEach(name -> rows.number(
                        name,
                        part -> part.trial()
                                .readings()
                                .series(name)
                                .filter(series -> part.value() >= series.firstSecond()
                                        && part.value()
                                                < series.firstSecond()
                                                        + series.values().size())
                                .map(series -> series.values().get(part.value() - series.firstSecond()))
                                .orElse(Double.NaN)));
        return withLevels(rows, run);
    }

    /** Histograms are merged first, and percentiles taken last. */
    public static Table latencies(Run run) {
        record Point(String variant, double percentile, double millis) {}
        List<Point> points = new ArrayList<>();
        for (Variant variant : run.definition().variants()) {
            Histogram all = new Histogram(3);
            run.trialsOf(variant.name()).stream()
                    .filter(trial -> trial.failure() == null)
                    .flatMap(trial -> Stream.ofNullable(trial.readings().latencies()))
                    .map(RunTables::histogram)
                    .forEach(all::add);
            if (all.getTotalCount() > 0) {
                PERCENTILES.forEach(percentile ->
                        points.add(new Point(variant.name(), percentile, all.getValueAtPercentile(percentile) / 1e6)));
            }
        }
        TableBuilder<Point> rows = TableBuilder.of("Latency over all rounds", points)
                .text("variant", Point::variant)
                .number("percentile", Point::percentile)
                .number("ms", Point::millis);
        return withLevels(rows, run, Point::variant).table();
    }

    private static Histogram histogram(String encoded) {
        try {
            return Histogram.decodeFromCompressedByteBuffer(
                    ByteBuffer.wrap(Base64.getDecoder().decode(encoded)), 0);
        } catch (DataFormatException e) {
            throw new IllegalStateException(e);
        }
    }

    public static Table probe(Run run, String name) {
        Function<Trial, Stream<Readings.Tally>> tallies = trial -> trial.readings().tallies().stream()
                .filter(tally -> tally.probe().equals(name));
        if (run.trials().stream().flatMap(tallies).findAny().isPresent()) {
            return withLevels(
                    parts(name, run, tallies)
                            .text("label", part -> part.value().label())
                            .number("value", part -> part.value().value()),
                    run);
        }
        List<String> known = new Comparisons(run)
                .metrics().stream().map(Readings.Metric::source).distinct().toList();
        Optional<String> reason = run.trials().stream()
                .flatMap(trial ->
                        Stream.ofNullable(trial.readings().unavailable().get(name)))
                .findFirst();
        Require.that(
                known.contains(name) || known.isEmpty() || reason.isPresent(),
                "No probe \"" + name + "\" ran." + Spelling.suggestion(name, known) + " These did: "
                        + String.join(", ", known) + ".");
        return known.contains(name) || reason.isEmpty()
                ? trials(run, name).setName(name)
                : TableBuilder.of(name, List.of(reason.get()))
                        .text("unavailable", text -> text)
                        .table();
    }

    static boolean isNumber(String level) {
        return level.matches("-?\\d+(\\.\\d+)?");
    }

    public static Table differences(Run run) {
        return TableBuilder.of("Differences that were not asked for", SettingDifferences.all(run))
                .text("variant", one -> one.variant().name())
                .text("setting", SettingDifferences.Difference::setting)
                .text("value", one -> requireNonNullElse(one.own(), "no such setting"))
                .text("baseline_value", one -> requireNonNullElse(one.baseline(), "no such setting"))
                .table();
    }

    public static Table effects(Run run, @Nullable String metricName) {
        Readings.Metric metric = new Comparisons(run).metric(metricName);
        return withComparison(
                TableBuilder.of("Effects on " + MetricNames.of(metric), Effects.of(run, metric))
                        .text("kind", effect -> effect.interaction() ? "interaction" : "main effect")
                        .text("effect", Effects.Effect::name),
                Effects.Effect::judgement,
                rows -> rows);
    }
}
