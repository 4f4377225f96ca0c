package dev.benchbook.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.Benchbook;
import dev.benchbook.ExperimentFixture;
import dev.benchbook.chart.Chart;
import dev.benchbook.chart.Charts;
import dev.benchbook.diagnostic.Concern;
import dev.benchbook.diagnostic.Diagnostic;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Run;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.treatment.Quiet;
import dev.benchbook.treatment.SharedMemory;
import dev.benchbook.treatment.Treatment;
import dev.benchbook.workload.Pgbench;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.Table;

class WarningsTest extends ExperimentFixture {
    /** Five rounds, in which each variant but A has lost so many percent to other guests. */
    private static Results stolen(Map<String, List<Integer>> percents) {
        List<Variant> variants = Stream.concat(
                        Stream.of(SyntheticRuns.variant("A", null)),
                        percents.keySet().stream()
                                .sorted()
                                .filter(name -> !name.equals("A"))
                                .map(name -> SyntheticRuns.variant(name, "A")))
                .toList();
        Run run = SyntheticRuns.run(SyntheticRuns.schedule(1), variants, 5, (variant, round) -> {
            Readings.Builder readings = SyntheticRuns.tps(variant.reference() == null ? 1000 : 1100 + round % 3);
            List<Integer> own = percents.getOrDefault(variant.name(), List.of());
            return round > own.size() ? readings : readings.cost("cpu_steal", "%", own.get(round - 1));
        });

        return SyntheticRuns.stored(run);
    }

    @Test
    void eachVariantGetsItsOwnFigure() {
        assertThat(stolen(Map.of("A", List.of(7, 12), "B", List.of(9))).warnings())
                .containsExactly(
                        "The hypervisor took 7.0 to 12.0% of the CPU time for other guests, which widens the interval. (A: 7.0 to 12.0% in 2 of 5 trials; B: 9.0% in 1 of 5 trials)");
    }

    @Test
    void manyVariantsGetARangeAndEachComparisonItsOwn() {
        Results results = stolen(Map.of(
                "B", List.of(9), "C", List.of(3), "D", List.of(7), "E", List.of(4), "F", List.of(5), "G", List.of()));
        assertThat(results.warnings())
                .singleElement()
                .asString()
                .isEqualTo(
                        "The hypervisor took 3.0 to 9.0% of the CPU time for other guests, which widens the interval. (5 variants)");
        assertThat(results.compare("B").warnings())
                .containsExactly(
                        "B: The hypervisor took 9.0% of the CPU time for other guests, which widens the interval. (1 of 5 trials)");
        assertThat(results.compare("G").toString()).doesNotContain("warning");
    }

    @Test
    void aWarningGoesWhereverItsComparisonGoes() {
        Results results = stolen(Map.of("A", List.of(7), "B", List.of(9)));
        Comparison comparison = results.compare("B");
        SideBySide beside = SideBySide.of("x").measured("B", comparison);
        assertThat(comparison.warnings()).isEqualTo(results.warnings());
        assertThat(List.of(
                        "So " + comparison,
                        Benchbook.conclusion(comparison).render().getFirst().text(),
                        results.comparisons().printAll(),
                        results.effects().printAll(),
                        beside.toString(),
                        results.beside(results).toString(),
                        svg(beside.chart()),
                        svg(results.chart()),
                        svg(Charts.forest(results.comparisons(), "variant"))))
                .allMatch(text -> text.contains("CPU steal"));
    }

    private static String svg(Chart chart) {
        return chart.render().getFirst().data().get("image/svg+xml");
    }

    @Test
    void aBandThatIsCutOffSaysSo() {
        Table table = Table.create(IntColumn.create("x", 1, 1, 2, 2), DoubleColumn.create("y", 100, 101, 100, 900));
        assertThat(svg(Charts.sweep(table, "x", "y", "").title("Mine")))
                .contains("At 1 of 2 points the band is cut off");
        assertThat(svg(Charts.sweep(table.first(2), "x", "y", ""))).doesNotContain("cut off");
    }

    @Test
    void pgbenchOnOtherPagesIsWarnedOfItsFirstFaultsUnlessPremapped() {
        BiFunction<Treatment, Integer, List<Concern>> kinds = (everywhere, faults) -> {
            Function<String, Variant> pages = name -> new Variant(
                    name,
                    name.equals("A") ? null : "A",
                    List.of(new Variant.Level("variant", name)),
                    List.of(everywhere.spec(), (name.equals("A") ? HugePages.off() : HugePages.of("2MB")).spec()),
                    Pgbench.selectOnly().spec());
            return SyntheticRuns.diagnostics(SyntheticRuns.run(
                            SyntheticRuns.schedule(1),
                            List.of(pages.apply("A"), pages.apply("B")),
                            5,
                            (variant, _) -> SyntheticRuns.tps(1000)
                                    .cost("minor_faults", "per second", variant.reference() == null ? faults : 300)))
                    .stream()
                    .map(Diagnostic::concern)
                    .toList();
        };
        assertThat(kinds.apply(Quiet.machine(), 9000)).containsExactly(Concern.FIRST_TOUCH);
        assertThat(kinds.apply(Quiet.machine(), 900)).isEmpty();
        assertThat(kinds.apply(SharedMemory.premapped(), 9000)).isEmpty();
    }
}
