package dev.benchbook.analysis;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.display.TextTable;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.MetricNames;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.run.TrialMethod;
import dev.benchbook.report.ComparisonText;
import dev.benchbook.report.Headline;
import dev.benchbook.report.RunExports;
import dev.benchbook.report.RunSummary;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;

class SummaryTest extends ExperimentFixture {
    private static final List<Variant> PAIR =
            List.of(SyntheticRuns.variant("A", null), SyntheticRuns.variant("B", "A"));

    private static Run pair(Schedule schedule, double ratio, double stolenFromA, double stolenFromB) {
        Run run = SyntheticRuns.run(
                schedule,
                PAIR,
                6,
                (variant, round) -> variant.reference() == null
                        ? SyntheticRuns.tps(1000)
                                .cost("cpu_steal", "%", stolenFromA)
                                .cost("page_tables", "kB", 800)
                        : SyntheticRuns.tps(1000 * SyntheticRuns.around(ratio, round))
                                .cost("cpu_steal", "%", stolenFromB)
                                .cost("page_tables", "kB", 400 * SyntheticRuns.around(1, round)));

        return run;
    }

    private static Document page(Run run) {
        return Jsoup.parse(RunSummary.of(run).stream()
                .map(bundle -> bundle.data().getOrDefault("text/html", ""))
                .collect(joining()));
    }

    @Test
    void anInconclusiveResultSaysWhatItRulesOut() {
        Comparison comparison = new Results(pair(SyntheticRuns.schedule(1), 1.0002, 0, 0)).compare("B");
        assertThat(comparison)
                .hasToString(
                        "B shows no clear difference: +0.0%, 95% interval −1.1 to +1.2%. That rules out a change of more than 1.2%");
        assertThat(DoubleStream.of(0.98, 0.99, 1.01, 1.02).mapToObj(comparison::rulesOut))
                .containsExactly(true, false, false, true);
    }

    @Test
    void aJmhScoreIsCalledWhatItIs() {
        Results results = SyntheticRuns.stored(SyntheticRuns.run(
                SyntheticRuns.schedule(1),
                List.of(SyntheticRuns.variant("A", null), SyntheticRuns.variant("B", "A")),
                6,
                (variant, round) -> SyntheticRuns.tps(100)
                        .cost("score", "ns/op", variant.name().equals("A") ? 100 : 80 + round % 2 * 0.01)));
        assertThat(results.compare("B", "score").toString()).startsWith("B takes 20.00% less time per operation");
        assertThat(MetricNames.withUnit("score", "ops/ms")).isEqualTo("throughput (ops/ms)");
        assertThat(MetricNames.withUnit("score", "points")).isEqualTo("score (points)");
    }

    @Test
    void aMetricHasAReadableNameAndItsUnit() {
        Results results = SyntheticRuns.stored(pair(SyntheticRuns.schedule(1), 1.1, 0, 0));
        assertThat(results.compare("B", "page_tables"))
                .hasToString("B has 50.0% lower page-table memory, 95% interval 49.4 to 50.6%");
        assertThat(results.means("page_tables").doubleColumn("page_tables").get(0))
                .isCloseTo(800, within(1e-9));
        assertThat(results.comparisons().stringColumn("verdict").asList()).containsExactly("FASTER");
        assertThat(TextTable.of(results.comparisons()).text())
                .contains("faster")
                .doesNotContain("FASTER");
    }

    @Test
    void onlyAValidDesignInEvenNoiseGetsAGreenHeadline() {
        Schedule plain = SyntheticRuns.schedule(1);
        Schedule batched = new Schedule(
                plain.warmup(),
                plain.measure(),
                new Schedule.Rounds(6, null, true, false, null, null),
                plain.slicing(),
                plain.data(),
                null);
        assertThat(page(pair(plain, 1.95, 9, 9)).html()).contains("B is 95.0% faster", Headline.GREEN);
        assertThat(page(pair(plain, 20, 15, 9)).html()).contains("B is 20 times as fast", Headline.GREEN);
        Map.of(
                        pair(batched, 1.95, 0, 0), "the order was batched",
                        pair(SyntheticRuns.schedule(3), 1.95, 0, 0), "the data was not reset for each trial",
                        pair(plain, 1.95, 37, 9), "the variants met very different noise")
                .forEach((run, reason) -> {
                    assertThat(page(run).html())
                            .contains("B cannot be judged, because " + reason, "+95.0%")
                            .doesNotContain(Headline.GREEN, "faster");
                    assertThat(new Results(run).compare("B").rulesOut(1)).isFalse();
                });
    }

    @Test
    void aSweepIsOneSentenceAndOneTable() {
        List<Variant> variants = Stream.of("1", "2", "4")
                .flatMap(clients -> Stream.of("A", "B", "C")
                        .map(name -> SyntheticRuns.variant(
                                name + ", clients=" + clients,
                                name.equals("A") ? null : "A, clients=" + clients,
                                new Variant.Level("variant", name),
                                new Variant.Level("clients", clients))))
                .toList();
        Map<String, Double> ratios = Map.of("B, clients=2", 1.1, "B, clients=4", 1.3, "C, clients=4", 0.9);
        Run run = SyntheticRuns.run(
                SyntheticRuns.schedule(1),
                variants,
                6,
                (variant, round) -> SyntheticRuns.tps(
                        variant.reference() == null
                                ? 1000
                                : 1000 * SyntheticRuns.around(ratios.getOrDefault(variant.name(), 1.002), round)));
        assertThat(SyntheticRuns.stored(run)
                        .between("A, clients=4", "A, clients=1")
                        .ratio())
                .isEqualTo(1);
        Document page = page(run);
        // With six comparisons, t is 4.2193 and the half-width 1.887%.
        assertThat(page.select("p[style*=bold]").eachText())
                .containsExactly(
                        "Of 6 comparisons with A, 2 are better, 1 is worse and 3 are inconclusive; at the extreme, B at clients=4 is 30.0% faster, 95% interval 27.6 to 32.5%.");
        assertThat(page.select("table:not(details table) tr").eachText())
                .containsExactly(
                        "B C",
                        "clients=1 +0.2% (−1.7 to +2.1) +0.2% (−1.7 to +2.1)",
                        "clients=2 +10.0% (+7.9 to +12.1) better +0.2% (−1.7 to +2.1)",
                        "clients=4 +30.0% (+27.6 to +32.5) better −10.0% (−11.7 to −8.3) worse");
        assertThat(RunExports.text(run)).contains("Variants: A; B; C; clients=1; clients=2; clients=4");
        assertThat(RunExports.text(run).lines())
                .allMatch(line -> line.length() <= 72)
                .anyMatch(line -> line.matches("C, clients=4 +-10.0% .* worse"));
    }

    @Test
    void evidenceIsFoldedAwayUnlessItFailed() {
        List<Trial> trials = PAIR.stream()
                .map(variant -> new Trial(
                        1,
                        variant.name(),
                        Instant.EPOCH,
                        TrialMethod.whole(null),
                        variant.reference() == null ? null : "refuted",
                        new Trial.Conditions(
                                Map.of(),
                                Map.of(),
                                List.of(Evidence.of(
                                        "pages", "some", "seen in " + variant.name(), variant.reference() == null))),
                        SyntheticRuns.tps(1).build()))
                .toList();
        Document page = page(SyntheticRuns.run(SyntheticRuns.schedule(1), PAIR, trials));
        assertThat(page.select("details").text())
                .contains("seen in A", "CPUs")
                .doesNotContain("seen in B", "every check held");
        assertThat(page.select("table:not(details table)").text())
                .contains("seen in B")
                .doesNotContain("seen in A", "CPUs");
    }

    @Test
    void anAbsurdBoundIsNotSpelledOut() {
        assertThat(ComparisonText.cell(1.5, 0.5, 1e12, false)).isEqualTo("+50.0% (−50.0 to +1e+14)");
    }
}
