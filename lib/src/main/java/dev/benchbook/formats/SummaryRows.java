package dev.benchbook.formats;

import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.commons.statistics.descriptive.Mean;
import org.apache.commons.statistics.descriptive.Median;
import org.apache.commons.statistics.descriptive.Variance;

/** Finds the rows that a spreadsheet adds under a table. A benchmark may be called sum or max too, so the figures must agree with the name. */
final class SummaryRows {
    private static final double ROUNDING = 0.01;
    private static final Pattern TOTAL = Pattern.compile("(?i)(grand )?totals?:?");
    private static final Map<Pattern, ToDoubleFunction<double[]>> STATISTICS = Map.of(
            label("sum"), values -> DoubleStream.of(values).sum(),
            label("mean|average|avg"), values -> Mean.of(values).getAsDouble(),
            label("geo(metric)? ?mean"),
                    values -> Math.exp(
                            Mean.of(DoubleStream.of(values).map(Math::log).toArray())
                                    .getAsDouble()),
            label("median"), values -> Median.withDefaults().evaluate(values.clone()),
            label("min(imum)?"), NumberUtils::min,
            label("max(imum)?"), NumberUtils::max,
            label("std?\\.? ?dev|sd"), values -> Math.sqrt(Variance.of(values).getAsDouble()));

    private SummaryRows() {}

    private static Pattern label(String names) {
        return Pattern.compile("(?i)(" + names + "):?");
    }

    /** The index of the first such row. A label that is used twice names a group. */
    static OptionalInt first(List<List<String>> rows) {
        Map<Boolean, List<List<String>>> labelled =
                rows.stream().collect(Collectors.partitioningBy(row -> isLabel(row.getFirst())));
        Map<String, Long> uses = labelled.getOrDefault(true, List.of()).stream()
                .collect(Collectors.groupingBy(List::getFirst, Collectors.counting()));
        return IntStream.range(0, rows.size())
                .filter(i -> uses.getOrDefault(rows.get(i).getFirst(), 0L) == 1
                        && sumsUp(rows.get(i), labelled.getOrDefault(false, List.of())))
                .findFirst();
    }

    private static boolean isLabel(String cell) {
        return !cell.isEmpty()
                && Character.isLetter(cell.charAt(0))
                && (TOTAL.matcher(cell).matches()
                        || STATISTICS.keySet().stream()
                                .anyMatch(name -> name.matcher(cell).matches()));
    }

    private static boolean sumsUp(List<String> candidate, List<List<String>> others) {
        return TOTAL.matcher(candidate.getFirst()).matches()
                || IntStream.range(1, candidate.size()).anyMatch(column -> {
                    double[] values = others.stream()
                            .mapToDouble(row -> figure(row, column))
                            .filter(Double::isFinite)
                            .toArray();
                    // A column with one value throughout, such as the number of threads, is its own mean.
                    return DoubleStream.of(values).distinct().count() > 1
                            && STATISTICS.entrySet().stream()
                                    .filter(statistic -> statistic
                                            .getKey()
                                            .matcher(candidate.getFirst())
                                            .matches())
                                    .mapToDouble(
                                            statistic -> statistic.getValue().applyAsDouble(values))
                                    .anyMatch(expected -> Math.abs(figure(candidate, column) - expected)
                                            <= ROUNDING * Math.abs(expected));
                });
    }

    private static double figure(List<String> row, int column) {
        return column < row.size() ? NumberUtils.toDouble(row.get(column).replace(',', '.'), Double.NaN) : Double.NaN;
    }
}
