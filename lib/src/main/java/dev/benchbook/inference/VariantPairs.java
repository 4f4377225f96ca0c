package dev.benchbook.inference;

import dev.benchbook.failure.Require;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Run;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Internal. Compares any two variants of a run, or two suites of queries. */
public record VariantPairs(Run run) {

    public Judgement compare(String name, String otherName, @Nullable String metricName) {
        Comparisons comparisons = new Comparisons(run);
        List<Variant> ones = named(name);
        List<Variant> others = named(otherName);
        Require.that(!ones.equals(others), "\"" + name + "\" cannot be compared with itself. Name another variant.");
        Require.that(
                ones.size() == others.size(),
                "Only one of \"" + name + "\" and \"" + otherName
                        + "\" names a query. Name it in both, or in neither.");
        if (others.getFirst().name().equals(ones.getFirst().reference())) {
            return comparisons.of(name, metricName);
        }
        Readings.Metric metric = comparisons.metric(metricName);
        List<Variant> both = Stream.concat(others.stream(), ones.stream()).toList();

        Judgement.Terms terms = comparisons
                .terms(
                        ones.getFirst().phrase(ones.size() == 1),
                        metric,
                        pairs(ones, others),
                        absence(comparisons, name, both))
                .against(others.getFirst().phrase(others.size() == 1));
        Map<String, Double> weights = new HashMap<>();
        both.forEach(variant -> weights.put(variant.name(), (ones.contains(variant) ? 1.0 : -1.0) / ones.size()));
        return comparisons.contrast(weights, metric.name(), terms).inRun(next -> compare(name, next, metricName));
    }

    private List<Variant> named(String name) {
        List<Variant> suite = run.definition().suite(name);
        return suite.size() > 1 ? suite : List.of(run.definition().variant(name));
    }

    private static Judgement.@Nullable Absence absence(Comparisons comparisons, String name, List<Variant> variants) {
        return variants.stream()
                .flatMap(variant -> comparisons.ownAbsence(variant).stream()
                        .map(absence -> variant.name().equals(name)
                                ? absence
                                : new Judgement.Absence(variant.name() + ": " + absence.reason(), true)))
                .findFirst()
                .orElse(null);
    }

    /** How many pairs could have been chosen: those at the same levels if this is one of them, and otherwise all. */
    private int pairs(List<Variant> ones, List<Variant> others) {
        boolean sameBlock = ones.getFirst().block().equals(others.getFirst().block());
        return run.definition().variants().stream()
                .filter(variant -> ones.size() == 1
                        || variant.levels()
                                .getLast()
                                .equals(ones.getFirst().levels().getLast()))
                .collect(Collectors.groupingBy(variant -> sameBlock ? variant.block() : "", Collectors.counting()))
                .values()
                .stream()
                .mapToInt(count -> (int) (count * (count - 1) / 2))
                .sum();
    }
}
