package dev.benchbook.analysis;

import dev.benchbook.display.TableBuilder;
import dev.benchbook.model.Readings;
import dev.benchbook.model.Run;
import dev.benchbook.model.Variant;
import dev.benchbook.model.Warning;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;

/** The main effects and two-way interactions of a factorial design, each a contrast of logarithms within rounds. */
final class Effects {
    private Effects() {}

    private record Contrast(String kind, String name, ToDoubleFunction<Variant> weight) {}

    static Table of(Run run, @Nullable String metricName) {
        Comparisons comparisons = new Comparisons(run);
        Readings.Metric metric = comparisons.metric(metricName);
        List<Contrast> contrasts = contrasts(run.definition().variants());
        Function<Contrast, Comparison> compare = contrast -> {
            List<Variant> cells = run.definition().variants().stream()
                    .filter(cell -> contrast.weight().applyAsDouble(cell) != 0)
                    .toList();
            double repeats = cells.size() / (contrast.kind().equals("main effect") ? 2.0 : 4.0);
            Map<String, Double> weights = cells.stream()
                    .collect(Collectors.toMap(
                            Variant::name, cell -> contrast.weight().applyAsDouble(cell) / repeats));
            Comparison.Absence absence = cells.stream()
                    .flatMap(cell -> Stream.concat(
                            Stream.ofNullable(run.status().notRun().get(cell.name()))
                                    .map(reason -> new Comparison.Absence(reason, false)),
                            comparisons.failure(cell.name()).stream()
                                    .map(reason -> new Comparison.Absence(reason, true))))
                    .findFirst()
                    .orElse(null);
            return new Comparison(
                    new RoundContrast(run, metric.name(), weights).estimate(),
                    comparisons.terms(contrast.name(), metric, contrasts.size(), absence),
                    Stream.concat(Diagnostics.current(run, cells).stream(), mixedMethods(run, cells).stream())
                            .toList());
        };
        return RunTables.withComparison(
                TableBuilder.of("Effects on " + metric.name(), contrasts)
                        .text("kind", Contrast::kind)
                        .text("effect", Contrast::name),
                compare,
                rows -> rows);
    }

    /** Within a block all variants have one method, but an effect also compares blocks. */
    private static Optional<Warning> mixedMethods(Run run, List<Variant> cells) {
        List<String> methods =
                new MethodText(run).labels(cells.stream().map(Variant::name).toList());
        return Optional.of(
                        new Warning(
                                "mixed-methods",
                                null,
                                "It rests on " + String.join(" and ", methods)
                                        + ", whose absolute figures differ. Ask for one method with slices(length) or wholeTrials()."))
                .filter(_ -> methods.size() > 1);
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
                            "main effect",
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
                                "interaction",
                                "(" + one.name() + ") × (" + other.name() + ")",
                                cell -> one.weight().applyAsDouble(cell)
                                        * other.weight().applyAsDouble(cell))));
            }
        }
        return all;
    }
}
