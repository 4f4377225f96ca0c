package dev.benchbook.report;

import dev.benchbook.chart.ForestPlot;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.inference.Judgement;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.MetricNames;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Run;
import dev.benchbook.stats.Logarithms;
import dev.benchbook.text.Json;
import dev.benchbook.text.Units;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Internal. What two runs found, and all that differs between them. */
public record RunPair(Run here, Run there) {
    /** A run may lack a value because it had none, or because its version did not record it. */
    private static final String ABSENT = "–";

    private static final DateTimeFormatter DATE =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

    private static String metric(Run run) {
        Readings.Metric metric = new Comparisons(run).metric(null);
        return MetricNames.of(metric) + ", " + (metric.higherIsBetter() ? "higher" : "lower") + " is better";
    }

    public String axis() {
        return "difference (%) in "
                + (metric(here).equals(metric(there))
                        ? metric(here)
                        : "each run's own metric: there " + metric(there) + "; here " + metric(here));
    }

    /** In the order of the definitions, with a variant's two results together. */
    public List<ForestPlot.Line> lines() {
        Map<String, List<ForestPlot.Line>> byVariant = new LinkedHashMap<>();
        addLines(byVariant, there, "there");
        addLines(byVariant, here, "here");
        return byVariant.values().stream().flatMap(List::stream).toList();
    }

    private static void addLines(Map<String, List<ForestPlot.Line>> byVariant, Run run, String source) {
        Comparisons comparisons = new Comparisons(run);
        for (Variant variant : comparisons.compared()) {
            Judgement found = comparisons.of(variant.name(), null);
            byVariant
                    .computeIfAbsent(variant.name(), _ -> new ArrayList<>())
                    .add(new ForestPlot.Line(
                            variant.name(),
                            source,
                            found.ratio(),
                            found.low(),
                            found.high(),
                            List.of(),
                            new ComparisonText(found).caveat()));
        }
    }

    /** Rows of a name, its value there and its value here. */
    public List<List<String>> differences() {
        List<List<String>> rows = rows(conditions(there), conditions(here), true);
        return Stream.of(
                        rows.isEmpty() ? List.of(List.of("Machine, server and load", "the same", "the same")) : rows,
                        rows(figures(there), figures(here), false))
                .flatMap(List::stream)
                .toList();
    }

    private static List<List<String>> rows(Map<String, String> theirs, Map<String, String> ours, boolean differing) {
        return Stream.concat(theirs.keySet().stream(), ours.keySet().stream())
                .distinct()
                .filter(name -> !differing || !Objects.equals(theirs.get(name), ours.get(name)))
                .map(name -> List.of(name, theirs.getOrDefault(name, ABSENT), ours.getOrDefault(name, ABSENT)))
                .toList();
    }

    private static Map<String, String> figures(Run run) {
        Map<String, String> figures = new LinkedHashMap<>();
        figures.put("Started", DATE.format(run.header().started()));
        Comparisons comparisons = new Comparisons(run);
        Readings.Metric metric = comparisons.metric(null);
        for (Variant variant : run.definition().variants()) {
            comparisons.byRound(variant.name(), metric.name()).values().stream()
                    .mapToDouble(Logarithms::of)
                    .average()
                    .ifPresent(mean -> figures.put(
                            variant.name() + ": geometric mean", Units.figure(Math.exp(mean)) + " " + metric.unit()));
        }
        return figures;
    }

    /** The first variant's conditions, and for each other variant what sets it apart from the first. */
    private static Map<String, String> conditions(Run run) {
        Map<String, String> facts = new LinkedHashMap<>();
        run.header().machine().forEach(fact -> facts.put(fact.name(), fact.value()));
        facts.put(
                "Method",
                new MethodText(run).sentences() + " "
                        + Units.time(run.definition().schedule().measure()) + " a trial.");
        List<Variant> variants = run.definition().variants();
        facts.put("Variants", run.definition().describeLevels());
        Map<String, String> first = conditions(run, variants.getFirst());
        facts.putAll(first);
        for (Variant variant : variants) {
            rows(first, conditions(run, variant), true)
                    .forEach(row -> facts.put(variant.name() + ": " + row.getFirst(), row.getLast()));
        }
        return facts;
    }

    private static Map<String, String> conditions(Run run, Variant variant) {
        Map<String, String> facts = new LinkedHashMap<>();
        Stream.ofNullable(run.header().builds().get(variant.name()))
                .forEach(build -> facts.put(
                        "Server", build.version() + " (" + build.hash().substring(0, 8) + ")"));
        facts.put("Workload", variant.workload().describe());
        facts.put("Workload's definition", Json.fingerprint(variant.workload()).substring(0, 8));
        run.trialsOf(variant.name()).stream().limit(1).forEach(trial -> {
            trial.conditions().evidence().stream()
                    .filter(evidence -> !evidence.subject().equals("build"))
                    .forEach(evidence -> facts.put(evidence.subject(), evidence.expected()));
            facts.putAll(new TreeMap<>(trial.conditions().settings()));
        });
        return facts;
    }
}
