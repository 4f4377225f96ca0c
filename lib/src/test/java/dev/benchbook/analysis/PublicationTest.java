package dev.benchbook.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Run;
import java.util.List;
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
        "huge-pages-report-2010, 2010-slices, 2 MB, 1.0, 6, open, only part",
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
    void theOverviewTakesStoredRunsAndLeavesTheRestOpen() {
        measured("alignment-freund", "offset 32", 1, 6);
        Rerun overview = Publication.overview(folder);
        assertThat(overview.table().stringColumn("status").asList())
                .hasSize(15)
                .containsOnlyOnce("ruled out")
                .containsOnly("ruled out", "open");
        assertThat(overview.toString()).contains("1970-01-01", "2 CPUs", "it has not been run");
        assertThat(overview.chart().render()).isNotEmpty();
    }

    @Test
    void aWrongNameGetsTheRightOnes() {
        assertThatThrownBy(() -> Publication.of("alignement")).hasMessageContaining("alignment");
        assertThatThrownBy(() -> Publication.of("page-sizes").rerun(measured("mine", "2 MB", 1, 6)))
                .hasMessageContaining("Those are named: page-sizes");
        assertThatThrownBy(() -> Publication.of("page-sizes").figures("3 MB")).hasMessageContaining("No published row");
    }
}
