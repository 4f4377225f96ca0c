package dev.benchbook.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.benchbook.Benchbook;
import dev.benchbook.ExperimentFixture;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Run;
import dev.benchbook.store.Store;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tech.tablesaw.api.Table;

class PublicationTest extends ExperimentFixture {
    private static Results measured(String experiment, String variant, double ratio, int rounds) {
        List<Variant> variants = List.of(SyntheticRuns.variant("A", null), SyntheticRuns.variant(variant, "A"));
        Run run = SyntheticRuns.run(
                SyntheticRuns.schedule(1),
                variants,
                rounds,
                (one, round) ->
                        SyntheticRuns.tps(one.reference() == null ? 1000 : 1000 * SyntheticRuns.around(ratio, round)));
        return SyntheticRuns.stored(SyntheticRuns.named(experiment, run));
    }

    /** Each interval is 1.15% to either side. */
    @ParameterizedTest
    @CsvSource({
        "hugetlb-2007, 2007-slices, 2 MB, 1.02, 6, confirmed, holds that figure",
        "hugetlb-2007, 2007-slices, 2 MB, 1.10, 6, confirmed, even larger",
        "hugetlb-2007, 2007-slices, 2 MB, 1.0105, 6, open, both",
        "hugetlb-2007, 2007-slices, 2 MB, 1.0, 6, ruled out, any effect is smaller",
        "hugetlb-2007, 2007-slices, 2 MB, 0.9, 6, ruled out, other direction",
        "hugetlb-2007, 2007-slices, 2 MB, 1.5, 2, open, too few rounds",
        "page-sizes, page-sizes, 2 MB, 1.03, 6, ruled out, a smaller one",
        "alignment, alignment-freund, offset 32, 1.0, 6, ruled out, any effect is smaller",
        "alignment, alignment-freund, offset 32, 0.47, 6, confirmed, holds that figure",
        "alignment, alignment-freund, offset 32, 0.3, 6, confirmed, even larger",
        "alignment, alignment-momjian, offset 32, 1.0, 6, confirmed, agrees",
        "huge-pages-report-2010, 2010-slices, 2 MB, 1.0, 6, confirmed, agrees",
        "huge-pages-report-2010, 2010-slices, 2 MB, 1.0127, 6, open, only part",
        "huge-pages-report-2010, 2010-slices, 2 MB, 1.03, 6, ruled out, contradicts",
        "low-jitter, low-jitter, quiet, 1.0, 6, ruled out, contradicts"
    })
    void aClaimIsJudgedByItsInterval(
            String name, String experiment, String variant, double ratio, int rounds, String status, String reason) {
        Table claims = Publication.of(name)
                .rerun(measured(experiment, variant, ratio, rounds))
                .table();
        Table judged = claims.where(claims.doubleColumn("measured").isNotMissing());
        assertThat(judged.stringColumn("status").asList()).containsExactly(status);
        assertThat(judged.getString(0, "reason")).contains(reason);
    }

    @Test
    void aVariantThatTheMachineCannotRunIsNotSaidToHaveFailed() {
        String remote = "4 kB, memory=remote";
        Variant local = SyntheticRuns.variant("4 kB, memory=local", null);
        Run alone = SyntheticRuns.run(
                SyntheticRuns.schedule(1), List.of(local), 6, (one, round) -> SyntheticRuns.tps(1000 + round));
        Run both = SyntheticRuns.named(
                "numa-by-pages",
                SyntheticRuns.run(
                        SyntheticRuns.schedule(1),
                        List.of(local, SyntheticRuns.variant(remote, null)),
                        alone.trials()));
        Run.Status status =
                new Run.Status(Map.of(remote, "It needs two nodes."), Map.of(), List.of(), "ended", List.of(), 6, null);
        Table claims = Publication.of("low-jitter")
                .rerun(SyntheticRuns.stored(new Run(both.header(), status, both.trials(), List.of())))
                .table();
        assertThat(claims.stringColumn("reason").asList().getLast())
                .isEqualTo("the rerun's machine could not measure it");
    }

    @Test
    void thePublishedFiguresGiveTheKnownAnswers() {
        Publication cumming = Publication.of("hugetlb-2007");
        Comparison nine =
                Compare.independent(cumming.figures("nine runs", "4 kB"), cumming.figures("nine runs", "2 MB"));
        assertThat(new double[] {nine.ratio(), nine.low(), nine.high()})
                .containsExactly(new double[] {1.0193, 0.8838, 1.1756}, within(5e-5));
        assertThat(Noise.cycleShare(cumming.figures("nine runs"), 3)).isCloseTo(0.84, within(0.005));
        assertThat(Publication.of("free-space-map").figures().rowCount()).isEqualTo(28);
        assertThat(Publication.of("alignment")
                        .rerun()
                        .table()
                        .doubleColumn("published")
                        .get(0))
                .isCloseTo(217080.0 / 461276, within(1e-5));
    }

    @Test
    void noiseHasItsTextbookFigures() {
        // Chi-squared with 4 degrees of freedom has its 2.5% points at 0.4844 and 11.143.
        assertThat(Noise.variation(new double[] {90, 90, 100, 110, 110}))
                .isEqualTo("5 runs vary by 10.0%, 95% interval 6.0 to 28.7%");
        // The best of five normal values is 1.163 deviations up, and two single ones are 1.414 apart in 31.7% of cases.
        Table best = Noise.bestOf(0.01, Math.exp(0.01414), 1, 5);
        assertThat(best.doubleColumn(1).get(1)).isEqualTo(1.2);
        assertThat(best.doubleColumn(2).get(0)).isCloseTo(31.7, within(1.0));
    }

    @Test
    void theOverviewTakesTheFoldersRunsAndOtherwiseTheBundledOnes() {
        measured("alignment-freund", "offset 32", 1, 6);
        Run cutShort = measured("page-sizes", "2 MB", 1, 6).run();
        Store.current().run("page-sizes", cutShort.header().id()).put(Run.Status.UNKNOWN);
        Rerun overview = Publication.overview(folder);
        assertThat(overview.table().stringColumn("run").asList())
                .hasSize(15)
                .containsOnlyOnce("1970-01-01 at 00:00 UTC, machine 2, in the folder results")
                .filteredOn(run -> run.contains("bundled with Benchbook"))
                .hasSize(14)
                .filteredOn(run -> run.endsWith("the rerun of 1970-01-01 at 00:00 UTC did not finish"))
                .hasSize(2);
        assertThat(overview.toString()).contains("Machine 2: 2 CPUs").doesNotContain("it has not been run");
        assertThat(overview.chart().render().getFirst().data().get("image/svg+xml"))
                .contains("Cumming, 2007", "Linnakangas, 2008", "Old map, 1 block against 33 GB")
                .doesNotContain("…");
    }

    @Test
    void anAnswerFromSeveralExperimentsSaysWhichIsWhich() {
        Results reads = measured("reads", "2 MB", 1.05, 6);
        assertThat(Benchbook.conclusion(reads, measured("writes", "2 MB", 1.2, 6))
                        .toString())
                .contains("\nreads: 2 MB is 5.0% faster", "\nwrites: 2 MB is 20.0% faster");
        assertThat(Benchbook.conclusion(reads, "A sentence").toString()).contains("\n2 MB is 5.0% faster");
    }

    @Test
    void aFarSmallerRerunSaysSoInItsHeadline() {
        assertThat(Publication.of("page-sizes")
                        .rerun(measured("page-sizes", "2 MB", 1, 6))
                        .toString())
                .contains(
                        "ruled out at this size: any effect is smaller (scale 1, published 500; 1 client, published 10)");
    }

    @Test
    void anAnswerOnDisplaySaysWhenItWasMeasuredAndWhenItIsOutOfDate() {
        Results first = measured("mine", "B", 1.1, 6);
        Benchbook.display(Benchbook.conclusion(first));
        assertThat(shown)
                .singleElement()
                .asString()
                .startsWith("Measured on 1970-01-01 at 00:00 UTC, on 2 CPUs.")
                .contains("B is 10.0% faster");
        Conclusion.overtaking(first);
        Conclusion.overtaking(measured("other", "B", 1.2, 6));
        assertThat(shown).hasSize(1);
        Conclusion.overtaking(measured("mine", "C", 1.2, 8));
        assertThat(shown.getLast()).startsWith("Out of date").contains("C is 20.0% faster");
    }

    @Test
    void anAnswerHasANoticeForEachExperimentThatHasBeenRunAgainEvenBeforeItWasShown() {
        List<Results> earlier = List.of(measured("one", "B", 1.1, 6), measured("two", "B", 1.1, 6));
        Conclusion.overtaking(measured("one", "C", 1.2, 8));
        Benchbook.display(Benchbook.conclusion(earlier));
        assertThat(shown.getLast()).startsWith("Out of date: \"one\"");
        Conclusion.overtaking(measured("two", "D", 1.3, 8));
        assertThat(shown.getLast()).contains("C is 20.0% faster", "D is 30.0% faster");
    }

    @Test
    void aWrongNameGetsTheRightOnes() {
        assertThatThrownBy(() -> Publication.of("alignement")).hasMessageContaining("alignment");
        assertThatThrownBy(() -> Publication.of("page-sizes").rerun(measured("mine", "2 MB", 1, 6)))
                .hasMessageContaining("Those are named: page-sizes");
        assertThatThrownBy(() -> Publication.of("page-sizes").figures("3 MB")).hasMessageContaining("No published row");
    }
}
