package dev.benchbook.report;

import static java.util.stream.Collectors.joining;

import dev.benchbook.analysis.Verdict;
import dev.benchbook.diagnostic.Diagnostic;
import dev.benchbook.diagnostic.PlanChanges;
import dev.benchbook.display.TableBuilder;
import dev.benchbook.display.TextTable;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.inference.Judgement;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.workload.QuerySpec;
import dev.benchbook.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import tech.tablesaw.api.Table;

/** Internal. A run of queries as tables: a row for each query, and the geometric mean over each suite. */
public final class SuiteTables {
    static final String MEAN = "geometric mean";

    private final Run run;
    private final Comparisons comparisons;

    /** {@code variant} is any of the suite's for the row of its mean. Times are in seconds. */
    private record Row(Variant variant, boolean mean, double baseline, double time, Judgement comparison) {
        String query() {
            return mean ? MEAN : variant.levels().getLast().level();
        }
    }

    public SuiteTables(Run run) {
        this.run = run;
        comparisons = new Comparisons(run);
    }

    public static boolean applyTo(Run run) {
        return run.definition().variants().getFirst().workload() instanceof QuerySpec;
    }

    private double time(String variant) {
        return Math.exp(comparisons.byRound(variant, "time").values().stream()
                .mapToDouble(Math::log)
                .average()
                .orElse(Double.NaN));
    }

    private List<Row> rows() {
        List<Row> rows = new ArrayList<>();
        for (String suite : comparisons.suites()) {
            List<Variant> members = run.definition().suite(suite);
            members.forEach(variant -> rows.add(new Row(
                    variant,
                    false,
                    time(variant.block()),
                    time(variant.name()),
                    comparisons.of(variant.name(), null))));
            if (members.size() > 1) {
                rows.add(new Row(members.getFirst(), true, Double.NaN, Double.NaN, comparisons.of(suite, null)));
            }
        }
        return rows;
    }

    /** Each suite's mean, or its only query, and the queries that have no result. */
    List<Judgement> headlines() {
        return rows().stream()
                .filter(row -> row.mean()
                        || row.comparison().verdict() == Verdict.NOT_RUN
                        || run.definition().suite(row.variant().suite()).size() == 1)
                .sorted(Comparator.comparing(row -> !row.mean()))
                .map(Row::comparison)
                .toList();
    }

    public Table table() {
        return RunTables.withComparison(
                TableBuilder.of(run.definition().name(), rows())
                        .text("variant", row -> row.variant().suite())
                        .text("query", Row::query)
                        .number("baseline_time", Row::baseline)
                        .number("time", Row::time),
                Row::comparison,
                rows -> rows.flag("plan_changed", row -> !row.mean() && PlanChanges.hasChanged(run, row.variant())));
    }

    /** One table for each level that is compared with the baseline's, narrow enough for an email. */
    List<TextTable> compact() {
        return rows().stream()
                .collect(Collectors.groupingBy(
                        row -> row.variant().levels().getFirst().label(), LinkedHashMap::new, Collectors.toList()))
                .entrySet()
                .stream()
                .map(level -> new TextTable(
                        "",
                        List.of(
                                "Query",
                                run.definition()
                                        .variants()
                                        .getFirst()
                                        .levels()
                                        .getFirst()
                                        .label(),
                                level.getKey(),
                                "change",
                                "95% interval",
                                ""),
                        List.of(false, true, true, true, true, false),
                        level.getValue().stream().map(this::cells).toList(),
                        ""))
                .toList();
    }

    private List<String> cells(Row row) {
        List<Variant.Level> levels = row.variant().levels();
        Judgement comparison = row.comparison();
        return List.of(
                row.query()
                        + levels.subList(1, levels.size() - 1).stream()
                                .map(level -> ", " + level.label())
                                .collect(joining()),
                millis(row.baseline()),
                millis(row.time()),
                Double.isFinite(comparison.ratio()) ? percent(comparison.ratio()) + "%" : "",
                new ComparisonText(comparison).hasInterval()
                        ? percent(comparison.low()) + " to " + percent(comparison.high())
                        : Double.isFinite(comparison.ratio()) ? "too few rounds" : "",
                comparison.verdict() == Verdict.NOT_RUN
                        ? "no result"
                        : comparison.verdict() == Verdict.INVALID
                                ? "invalid: "
                                        + comparison
                                                .concern(Diagnostic.Severity.INVALID)
                                                .orElseThrow()
                                                .label
                                : !row.mean() && PlanChanges.hasChanged(run, row.variant()) ? "other plan" : "");
    }

    private static String millis(double seconds) {
        return Double.isNaN(seconds) ? "" : Units.format(seconds < 0.01 ? "%.3f ms" : "%.1f ms", 1000 * seconds);
    }

    private static String percent(double ratio) {
        return Units.format(ratio < 11 ? "%+.1f" : "%+.0f", 100 * (ratio - 1)).replace('-', '−');
    }
}
