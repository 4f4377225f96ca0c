package dev.benchbook.inference;

import dev.benchbook.diagnostic.Concern;
import dev.benchbook.diagnostic.Diagnostic;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Run;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** Internal. The main effects and two-way interactions of a factorial design, each a contrast of logarithms within rounds. */
public final class Effects {
    private Effects() {}

    private record Contrast(List<String> factors, String name, ToDoubleFunction<Variant> weight) {}

    public record Effect(String name, boolean interaction, Judgement judgement) {}

    public static List<Effect> of(Run run, Readings.Metric metric) {
        List<Contrast> contrasts = contrasts(run.definition().variants());
        int family = (int) contrasts.stream()
                .filter(contrast -> !complete(run, repeats(run, contrast)).isEmpty())
                .count();
        return contrasts.stream()
                .map(contrast -> new Effect(
                        contrast.name(), contrast.factors().size() > 1, estimate(run, contrast, metric, family)))
                .toList();
    }

    /** The contrast's variants, grouped by their levels of the other factors. */
    private static Collection<List<Variant>> repeats(Run run, Contrast contrast) {
        return run.definition().variants().stream()
                .filter(cell -> contrast.weight().applyAsDouble(cell) != 0)
                .collect(Collectors.groupingBy(
                        cell -> cell.levels().stream()
                                .filter(level -> !contrast.factors().contains(level.factor()))
                                .toList(),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values();
    }

    private static List<List<Variant>> complete(Run run, Collection<List<Variant>> repeats) {
        Comparisons comparisons = new Comparisons(run);
        return repeats.stream()
                .filter(repeat -> repeat.stream()
                        .allMatch(cell -> comparisons.ownAbsence(cell).isEmpty()))
                .toList();
    }

    /** The mean over those levels of the other factors at which all of the contrast's variants have figures. */
    private static Judgement estimate(Run run, Contrast contrast, Readings.Metric metric, int family) {
        Comparisons comparisons = new Comparisons(run);
        Collection<List<Variant>> repeats = repeats(run, contrast);
        List<List<Variant>> complete = complete(run, repeats);
        List<Variant> cells = (complete.isEmpty() ? repeats : complete)
                .stream().flatMap(List::stream).toList();
        Map<String, Double> weights = cells.stream()
                .collect(Collectors.toMap(
                        Variant::name, cell -> contrast.weight().applyAsDouble(cell) / Math.max(1, complete.size())));
        return comparisons
                .contrast(
                        weights,
                        metric.name(),
                        comparisons.terms(
                                contrast.name(),
                                metric,
                                family,
                                cells.stream()
                                        .flatMap(cell -> comparisons.ownAbsence(cell).stream())
                                        .findFirst()
                                        .orElse(null)))
                .with(
                        complete.size() < repeats.size()
                                ? List.of(Diagnostic.of(Concern.LEVELS_LEFT_OUT, complete.size(), repeats.size()))
                                : List.of());
    }

    private static List<Contrast> contrasts(List<Variant> cells) {
        List<List<Contrast>> byFactor = new ArrayList<>();
        for (int i = 0; i < cells.getFirst().levels().size(); i++) {
            int factor = i;
            List<Variant.Level> levels = cells.stream()
                    .map(cell -> cell.levels().get(factor))
                    .distinct()
                    .toList();
            Variant.Level first = levels.getFirst();
            byFactor.add(levels.stream()
                    .skip(1)
                    .map(level -> new Contrast(
                            List.of(level.factor()),
                            level.factor() + ": " + level.level() + " over " + first.level(),
                            cell -> cell.levels().contains(level)
                                    ? 1
                                    : cell.levels().contains(first) ? -1 : 0))
                    .toList());
        }
        List<Contrast> all = byFactor.stream().flatMap(List::stream).collect(Collectors.toCollection(ArrayList::new));
        for (int i = 0; i < byFactor.size(); i++) {
            for (Contrast one : byFactor.get(i)) {
                byFactor.subList(i + 1, byFactor.size()).stream()
                        .flatMap(List::stream)
                        .forEach(other -> all.add(new Contrast(
                                List.of(
                                        one.factors().getFirst(),
                                        other.factors().getFirst()),
                                "(" + one.name() + ") × (" + other.name() + ")",
                                cell -> one.weight().applyAsDouble(cell)
                                        * other.weight().applyAsDouble(cell))));
            }
        }
        return all;
    }
}
