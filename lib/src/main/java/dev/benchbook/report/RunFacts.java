package dev.benchbook.report;

import dev.benchbook.inference.Comparisons;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.MetricNames;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Run;
import dev.benchbook.stats.Logarithms;
import dev.benchbook.text.Json;
import dev.benchbook.text.Units;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** The conditions and the figures of a run by name, for setting it beside others. */
final class RunFacts {
    /** A run may lack a value because it had none, or because its version did not record it. */
    static final String ABSENT = "–";

    private RunFacts() {}

    static String metric(Run run) {
        Readings.Metric metric = new Comparisons(run).metric(null);
        return MetricNames.of(metric) + ", " + (metric.higherIsBetter() ? "higher" : "lower") + " is better";
    }

    /** The names that any of these have, and for which they do not all have the same. */
    static Stream<String> differing(List<Map<String, String>> facts) {
        return facts.stream()
                .flatMap(one -> one.keySet().stream())
                .distinct()
                .filter(name ->
                        facts.stream().map(one -> one.get(name)).distinct().count() > 1);
    }

    static Map<String, String> figures(Run run) {
        Map<String, String> figures = new LinkedHashMap<>();
        figures.put("Started", Provenance.when(run));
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

    /** For each run, the first variant's conditions, and what sets each other variant apart from the first. One that no other run has is only named. */
    static List<Map<String, String>> conditions(List<Run> runs) {
        Map<String, Long> counts = runs.stream()
                .flatMap(run -> run.definition().variants().stream())
                .collect(Collectors.groupingBy(Variant::name, Collectors.counting()));
        return runs.stream()
                .map(run -> conditionsOf(run, variant -> counts.getOrDefault(variant.name(), 0L) > 1))
                .toList();
    }

    private static Map<String, String> conditionsOf(Run run, Predicate<Variant> isShared) {
        Map<String, String> facts = new LinkedHashMap<>();
        run.header().machine().forEach(fact -> facts.put(fact.name(), fact.value()));
        facts.put(
                "Measured in",
                new MethodText(run)
                        .label(run.definition().variants().stream()
                                .map(Variant::name)
                                .toList()));
        facts.put("Schedule", RunRecipe.schedule(run));
        facts.put(
                "Probes",
                run.definition().probes().isEmpty()
                        ? "the usual"
                        : String.join(", ", run.definition().probes()));
        facts.put("Benchbook", run.header().benchbook());
        Stream.ofNullable(run.definition().system())
                .forEach(system -> facts.put(
                        "Server's definition", String.join("", system.call().parts())));
        run.header()
                .inputs()
                .forEach(input -> facts.put("The file " + input.path(), "hash " + StringUtils.left(input.hash(), 8)));
        List<Variant> variants = run.definition().variants();
        facts.put("Variants", run.definition().describeLevels());
        Map<String, String> first = conditions(run, variants.getFirst());
        facts.putAll(first);
        for (Variant variant : variants.stream().filter(isShared).toList()) {
            Map<String, String> own = conditions(run, variant);
            differing(List.of(first, own))
                    .forEach(name -> facts.put(variant.name() + ": " + name, own.getOrDefault(name, ABSENT)));
        }
        return facts;
    }

    private static Map<String, String> conditions(Run run, Variant variant) {
        Map<String, String> facts = new LinkedHashMap<>();
        Stream.ofNullable(run.header().builds().get(variant.name()))
                .forEach(build -> facts.put(
                        "Server", build.version() + " (" + build.hash().substring(0, 8) + ")"));
        facts.put("Workload", variant.workload().describe());
        facts.put(
                "Treatments",
                variant.treatments().stream()
                        .map(TreatmentSpec::call)
                        .reduce((some, more) -> some + ", " + more)
                        .orElse("none"));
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
