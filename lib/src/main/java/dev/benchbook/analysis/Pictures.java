package dev.benchbook.analysis;

import static java.util.Objects.requireNonNull;

import dev.benchbook.chart.Chart;
import dev.benchbook.chart.Panel;
import dev.benchbook.model.Readings;
import dev.benchbook.model.Run;
import dev.benchbook.model.Variant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** A run's charts. */
final class Pictures {
    private Pictures() {}

    /** Every trial by round, and under that each comparison's rounds and interval. */
    static Chart of(Run run, @Nullable String metricName) {
        Comparisons comparisons = new Comparisons(run);
        Readings.Metric metric = comparisons.metric(metricName);
        List<Variant> variants = run.definition().variants();
        List<Panel.Mark> trials = new ArrayList<>();
        List<Panel.Mark> marks = new ArrayList<>();
        List<String> rows = new ArrayList<>();
        for (Variant variant : variants) {
            int colour = variants.indexOf(variant);
            SortedMap<Integer, Double> values = comparisons.byRound(variant.name(), metric.name());
            trials.add(new Panel.Mark(
                    variant.name(),
                    colour,
                    Panel.Shape.JOINED_DOTS,
                    values.keySet().stream().map(Integer::doubleValue).toList(),
                    List.copyOf(values.values())));
            Comparison comparison = variant.reference() == null ? null : comparisons.of(variant.name(), metric.name());
            if (comparison != null && Double.isFinite(comparison.ratio())) {
                double y = -rows.size();
                rows.add(variant.name() + " against " + variant.block() + ": " + comparison.change());
                SortedMap<Integer, Double> baseline = comparisons.byRound(variant.block(), metric.name());
                List<Double> rounds = values.entrySet().stream()
                        .filter(round -> baseline.containsKey(round.getKey()))
                        .map(round -> percent(round.getValue() / requireNonNull(baseline.get(round.getKey()))))
                        .toList();
                marks.add(new Panel.Mark(
                        "", colour, Panel.Shape.DOTS, rounds, Collections.nCopies(rounds.size(), y - 0.2)));
                if (Double.isFinite(comparison.high())) {
                    marks.add(new Panel.Mark(
                            "",
                            colour,
                            Panel.Shape.INTERVAL,
                            List.of(percent(comparison.low()), percent(comparison.high())),
                            List.of(y + 0.1, y + 0.1)));
                }
                marks.add(new Panel.Mark(
                        "", colour, Panel.Shape.ESTIMATE, List.of(percent(comparison.ratio())), List.of(y + 0.1)));
                marks.addFirst(new Panel.Mark(
                        "", Panel.NEUTRAL, Panel.Shape.RULE, List.of(0.0, 0.0), List.of(y - 0.4, y + 0.28)));
            }
        }
        List<Panel> panels = new ArrayList<>();
        if (trials.stream().anyMatch(mark -> !mark.x().isEmpty())) {
            panels.add(
                    new Panel("Every trial", "round", metric.name() + " (" + metric.unit() + ")", List.of(), trials));
        }
        if (!rows.isEmpty()) {
            panels.add(new Panel(
                    "Each round's difference (faint), and the estimate with its interval",
                    "difference in " + metric.name() + " (%); " + (metric.higherIsBetter() ? "higher" : "lower")
                            + " is better",
                    "",
                    rows,
                    marks));
        }
        return new Chart(panels);
    }

    private static double percent(double ratio) {
        return 100 * (ratio - 1);
    }
}
