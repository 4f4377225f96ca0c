package dev.benchbook.inference;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.benchbook.diagnostic.Concern;
import dev.benchbook.diagnostic.Diagnostic;
import dev.benchbook.diagnostic.Diagnostics;
import dev.benchbook.diagnostic.RoundChecks;
import dev.benchbook.failure.Require;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.MetricNames;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.workload.QuerySpec;
import dev.benchbook.stats.Estimate;
import dev.benchbook.stats.Logarithms;
import dev.benchbook.stats.PooledVariance;
import dev.benchbook.text.Spelling;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Internal. The comparisons within one run. */
public final class Comparisons {
    private final Run run;
    /** Each comparison is pooled with all the others, so these are worked out once. */
    private final Map<List<String>, Estimate> ownEstimates = new HashMap<>();

    private final Map<String, List<String>> methods = new HashMap<>();

    private @Nullable Diagnostics diagnostics;

    public Comparisons(Run run) {
        this.run = run;
    }

    /** The metric that the verdicts are about. */
    public Optional<Readings.Metric> headline() {
        return run.definition().headlineAmong(metrics(), Readings.Metric::name);
    }

    /** Throws if a metric was chosen as the headline that the trials so far do not have. */
    public void requireHeadline() {
        metric(run.definition().headline());
    }

    public Diagnostics diagnostics() {
        if (diagnostics == null) {
            diagnostics = new Diagnostics(
                    run,
                    metric(null).name(),
                    (pair, metric) -> new RoundContrast(
                                    run,
                                    metric,
                                    Map.of(
                                            pair.variant().name(),
                                            1.0,
                                            pair.other().name(),
                                            -1.0))
                            .estimate()
                            .mean());
        }
        return diagnostics;
    }

    /** Every comparison of a run's variants is made here, and so gets the same checks. */
    Judgement contrast(Map<String, Double> weights, String metric, Judgement.Terms terms) {
        RoundContrast contrast = new RoundContrast(run, metric, weights);
        Optional<Variant> plain = compared().stream()
                .filter(variant -> weights.equals(Map.of(variant.name(), 1.0, variant.block(), -1.0)))
                .findFirst();
        if (!run.definition().schedule().order().batched() || weights.size() != 2) {
            return checked(
                    plain.map(variant -> estimate(variant, metric(metric))).orElseGet(contrast::estimate),
                    contrast.rounds(),
                    weights,
                    metric,
                    terms);
        }
        List<double[]> sides = weights.entrySet().stream()
                .sorted(Map.Entry.comparingByValue())
                .map(side -> array(byRound(side.getKey(), metric)))
                .toList();
        return checked(
                Logarithms.welch(sides.getFirst(), sides.getLast()),
                Math.min(sides.getFirst().length, sides.getLast().length),
                weights,
                metric,
                terms);
    }

    private Judgement checked(
            Estimate estimate, int rounds, Map<String, Double> weights, String metric, Judgement.Terms terms) {
        return new Judgement(
                estimate,
                terms,
                () -> Stream.concat(
                                RoundChecks.ofEstimate(estimate, rounds, run.sequential()).stream(),
                                diagnostics().of(weights, metric).stream())
                        .toList());
    }

    public List<Readings.Metric> metrics() {
        Set<String> seen = new HashSet<>();
        return run.trials().stream()
                .flatMap(trial -> trial.readings().metrics().stream())
                .filter(metric -> seen.add(metric.name()))
                .toList();
    }

    /** The variants that have a baseline. */
    public List<Variant> compared() {
        return run.definition().variants().stream()
                .filter(variant -> variant.reference() != null)
                .toList();
    }

    /** Each compared variant on the headline metric. */
    public List<Judgement> all() {
        return compared().stream().map(variant -> of(variant.name(), null)).toList();
    }

    /** The named metric, or the headline metric if {@code name} is null. */
    public Readings.Metric metric(@Nullable String name) {
        if (name == null || metrics().isEmpty()) {
            return headline()
                    .orElse(new Readings.Metric("workload", requireNonNullElse(name, "tps"), "", true, Double.NaN));
        }
        List<String> names = metrics().stream().map(Readings.Metric::name).toList();
        Require.that(
                names.contains(name),
                "No trial has a metric \"" + name + "\"." + Spelling.suggestion(name, names) + " They have: "
                        + String.join(", ", names) + "."
                        + run.unavailableProbes().stream()
                                .map(reason -> " " + reason)
                                .collect(joining()));
        return metrics().get(names.indexOf(name));
    }

    /** The names of the compared variants, without their queries. */
    public List<String> suites() {
        return compared().stream().map(Variant::suite).distinct().toList();
    }

    /** The geometric mean over those of a suite's queries that have figures. The suites are a family of their own. */
    private Judgement mean(List<Variant> suite, Readings.Metric metric) {
        List<Variant> measured =
                suite.stream().filter(variant -> absence(variant) == null).toList();
        Map<String, Double> weights = new HashMap<>();
        measured.forEach(variant ->
                weights.putAll(Map.of(variant.name(), 1.0 / measured.size(), variant.block(), -1.0 / measured.size())));
        return contrast(
                        weights,
                        metric.name(),
                        new Judgement.Terms(
                                suite.getFirst().phrase(false) + ", as the geometric mean of "
                                        + suite.getFirst()
                                                .workload()
                                                .member()
                                                .orElseThrow()
                                                .count(measured.size()) + ",",
                                "",
                                MetricNames.of(metric),
                                metric.higherIsBetter(),
                                run.definition().margin(),
                                suites().size() * run.looks(),
                                run.sequential(),
                                measured.isEmpty() ? absence(suite.getFirst()) : null))
                .with(leftOut(suite, measured));
    }

    /** A query that only one side cannot do would flatter that side. */
    private List<Diagnostic> leftOut(List<Variant> suite, List<Variant> measured) {
        List<Variant> missing =
                suite.stream().filter(variant -> !measured.contains(variant)).toList();
        boolean oneSided = missing.stream()
                .anyMatch(variant -> ownAbsence(variant).isEmpty()
                        || ownAbsence(run.definition().variant(variant.block())).isEmpty());
        return missing.isEmpty()
                ? List.of()
                : List.of(Diagnostic.of(
                                suite.getFirst().workload() instanceof QuerySpec
                                        ? Concern.QUERIES_LEFT_OUT
                                        : Concern.BENCHMARKS_LEFT_OUT,
                                measured.size(),
                                suite.size())
                        .with(missing.stream()
                                .map(variant -> variant.levels().getLast().level())
                                .collect(joining(", ")))
                        .as(oneSided ? Diagnostic.Severity.INVALID : Diagnostic.Severity.NOTE));
    }

    /** A variant, or a suite of queries, against its baseline. */
    public Judgement of(String name, @Nullable String metricName) {
        return withBaseline(name, metricName).inRun(other -> new VariantPairs(run).compare(name, other, metricName));
    }

    private Judgement withBaseline(String name, @Nullable String metricName) {
        List<Variant> suite = run.definition().suite(name);
        if (suite.size() > 1) {
            Require.that(
                    suite.getFirst().reference() != null,
                    "\"" + name + "\" is a baseline. Name a variant that is compared with it.");
            return mean(suite, metric(metricName));
        }
        Variant variant = run.definition().variant(name);
        Require.that(
                variant.reference() != null,
                "\"" + name + "\" is a baseline. Name a variant that is compared with it.");
        Readings.Metric metric = metric(metricName);
        Judgement.Absence absence = absence(variant);
        Judgement.Terms terms = terms(
                variant.phrase(true),
                metric,
                (int) compared().stream().filter(other -> notRun(other) == null).count(),
                absence);
        if (absence != null) {
            return new Judgement(Estimate.of(new double[0]), terms, List::of);
        }
        return contrast(Map.of(variant.name(), 1.0, variant.block(), -1.0), metric.name(), terms);
    }

    /** Variances are pooled among the comparisons that were measured by the same method. An anytime-valid interval needs its own. */
    private Estimate estimate(Variant variant, Readings.Metric metric) {
        Estimate own = ownEstimate(variant, metric);
        if (!run.definition().schedule().order().balanced() || run.sequential()) {
            return own;
        }

        return PooledVariance.moderate(
                own,
                compared().stream()
                        .filter(other -> methods(other).equals(methods(variant)))
                        .map(other -> ownEstimate(other, metric))
                        .toList());
    }

    private List<String> methods(Variant variant) {
        return methods.computeIfAbsent(variant.name(), name -> run.methodsOf(List.of(name)));
    }

    private Estimate ownEstimate(Variant variant, Readings.Metric metric) {
        return ownEstimates.computeIfAbsent(
                List.of(variant.name(), metric.name()),
                _ -> new RoundContrast(run, metric.name(), Map.of(variant.name(), 1.0, variant.block(), -1.0))
                        .estimate());
    }

    private Judgement.@Nullable Absence absence(Variant variant) {
        String notRun = notRun(variant);
        if (notRun != null) {
            return new Judgement.Absence(notRun, false);
        }
        return failure(variant.name())
                .map(first -> "Every trial failed. The first: " + first)
                .or(() -> failure(variant.block())
                        .map(first ->
                                "Every trial of its baseline, " + variant.block() + ", failed. The first: " + first))
                .or(() -> Optional.of("The run has no trial of it.")
                        .filter(_ -> run.trialsOf(variant.name()).isEmpty()))
                .map(reason -> new Judgement.Absence(reason, true))
                .orElse(null);
    }

    /** Why a variant has no figure, if it could not run or every trial failed. */
    Optional<Judgement.Absence> ownAbsence(Variant variant) {
        return Optional.ofNullable(run.status().notRun().get(variant.name()))
                .map(reason -> new Judgement.Absence(reason, false))
                .or(() -> failure(variant.name()).map(reason -> new Judgement.Absence(reason, true)));
    }

    /** The variant's first failure, if all its trials failed. */
    Optional<String> failure(String variant) {
        List<Trial> trials = run.trialsOf(variant);
        return trials.stream()
                .filter(_ -> trials.stream().allMatch(trial -> trial.failure() != null))
                .findFirst()
                .map(Trial::failure);
    }

    Judgement.Terms terms(String name, Readings.Metric metric, int family, Judgement.@Nullable Absence absence) {
        boolean isSpeed = metric.higherIsBetter()
                && metrics().stream().limit(1).allMatch(first -> first.name().equals(metric.name()));

        return new Judgement.Terms(
                name,
                "",
                isSpeed ? "" : MetricNames.of(metric),
                metric.higherIsBetter(),
                run.definition().margin(),
                Math.max(1, family) * run.looks(),
                run.sequential(),
                absence);
    }

    private @Nullable String notRun(Variant variant) {
        Map<String, String> notRun = run.status().notRun();
        return notRun.containsKey(variant.name()) || !notRun.containsKey(variant.block())
                ? notRun.get(variant.name())
                : "Its baseline, " + variant.block() + ", could not run. " + notRun.get(variant.block());
    }

    /** A variant's values of a metric by round, from its successful trials. */
    public SortedMap<Integer, Double> byRound(String variant, String metric) {
        SortedMap<Integer, Double> values = new TreeMap<>();
        run.trialsOf(variant).stream()
                .filter(trial -> !Double.isNaN(trial.value(metric)))
                .forEach(trial -> values.put(trial.round(), trial.value(metric)));
        return values;
    }

    public static double[] array(SortedMap<Integer, Double> values) {
        return values.values().stream().mapToDouble(Double::doubleValue).toArray();
    }
}
