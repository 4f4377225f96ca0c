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
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.text.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import tech.tablesaw.api.Table;

/** Internal. A run of a suite as tables: a row for each query or benchmark, and the geometric mean over each suite. */
public final class SuiteTables {
    static final String MEAN = "geometric mean";

    private final Run run;
    private final Comparisons comparisons;

    /** {@code variant} is any of the suite's for the row of its mean. */
    private record Row(Variant variant, boolean mean, double baseline, double figure, Judgement comparison) {
        String name() {
            return mean ? MEAN : variant.levels().getLast().level();
        }
    }

    public SuiteTables(Run run) {
        this.run = run;
        comparisons = new Comparisons(run);
    }

    public static boolean applyTo(Run run) {
        return memberOf(run).isPresent();
    }

    public static Optional<WorkloadSpec.Member> memberOf(Run run) {
        return run.definition().variants().getFirst().workload().member();
    }

    private WorkloadSpec.Member member() {
        return memberOf(run).orElseThrow();
    }

    private String metric() {
        return run.definition().variants().getFirst().workload().mainMetric();
    }

    private double figure(String variant) {
        return Math.exp(comparisons.byRound(variant, metric()).values().stream()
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
                    figure(variant.block()),
                    figure(variant.name()),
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
                        .text(member().one, Row::name)
                        .number("baseline_" + metric(), Row::baseline)
                        .number(metric(), Row::figure),
                Row::comparison,
                rows -> member() == WorkloadSpec.Member.QUERY ? rows.flag("plan_changed", this::hasOtherPlan) : rows);
    }

    private boolean hasOtherPlan(Row row) {
        return member() == WorkloadSpec.Member.QUERY && !row.mean() && PlanChanges.hasChanged(run, row.variant());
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
                                StringUtils.capitalize(member().one),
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
                row.name()
                        + levels.subList(1, levels.size() - 1).stream()
                                .map(level -> ", " + level.label())
                                .collect(joining()),
                withUnit(row.baseline()),
                withUnit(row.figure()),
                change(comparison).getFirst(),
                change(comparison).getLast(),
                comparison.verdict() == Verdict.NOT_RUN
                        ? "no result"
                        : comparison.verdict() == Verdict.INVALID
                                ? "invalid: "
                                        + comparison
                                                .concern(Diagnostic.Severity.INVALID)
                                                .orElseThrow()
                                                .label
                                : hasOtherPlan(row) ? "other plan" : "");
    }

    /** The cells of a change and of its interval. */
    static List<String> change(Judgement comparison) {
        if (!Double.isFinite(comparison.ratio())) {
            return List.of("", "");
        }
        return List.of(
                percent(comparison.ratio()) + "%",
                new ComparisonText(comparison).hasInterval()
                        ? percent(comparison.low()) + " to " + percent(comparison.high())
                        : "too few rounds");
    }

    private String withUnit(double figure) {
        if (Double.isNaN(figure)) {
            return "";
        }
        return member() == WorkloadSpec.Member.QUERY
                ? Units.format(figure < 0.01 ? "%.3f ms" : "%.1f ms", 1000 * figure)
                : Units.figure(figure) + " " + comparisons.metric(metric()).unit();
    }

    private static String percent(double ratio) {
        return Units.format(ratio < 11 ? "%+.1f" : "%+.0f", 100 * (ratio - 1)).replace('-', '−');
    }
}
