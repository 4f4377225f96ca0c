package dev.benchbook.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.benchbook.Benchbook;
import dev.benchbook.diagnostic.Concern;
import dev.benchbook.diagnostic.Diagnostic;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.ServerBuild;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.run.TrialMethod;
import dev.benchbook.report.RunTables;
import dev.benchbook.stats.Estimate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tech.tablesaw.api.Table;

class StatisticsTest {
    /** Ryan Cumming's runs, from the PostgreSQL mailing list, 2007. */
    private static final double[] ORDINARY = {
        1835.929043,
        1697.455165,
        1378.393001,
        1834.802729,
        1630.100895,
        1415.504943,
        1864.908838,
        1726.295622,
        1323.679649
    };

    private static final double[] HUGE = {
        1867.400381,
        1715.269338,
        1259.314139,
        1880.803336,
        1885.351404,
        1603.302855,
        1884.888431,
        1563.452093,
        1361.896887
    };

    @Test
    void welchOnLogarithmsGivesTheKnownAnswer() {
        Comparison comparison = Compare.independent(ORDINARY, HUGE);
        assertThat(new double[] {comparison.ratio(), comparison.low(), comparison.high()})
                .containsExactly(new double[] {1.0193, 0.8838, 1.1756}, within(0.00006));
        assertThat(comparison.pValue()).isCloseTo(0.780, within(0.0006));
        assertThat(comparison.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(comparison.roundsNeeded(0.021)).isBetween(730, 750);
    }

    @Test
    void pairedFiguresGiveTheIntervalFromATable() {
        // Log ratios of 1 to 5 hundredths: mean 0.03, standard error 0.00707107, and t(4) is 2.776445.
        double[] baseline = {100, 200, 50, 400, 80};
        Comparison comparison = Compare.paired(
                baseline,
                IntStream.range(0, 5)
                        .mapToDouble(i -> baseline[i] * Math.exp(0.01 * (i + 1)))
                        .toArray());
        assertThat(Math.log(comparison.low())).isCloseTo(0.03 - 0.0196324, within(1e-6));
        assertThat(comparison).hasToString("The variant has 3.0% higher figures, 95% interval 1.0 to 5.1%");
        assertThat(comparison.lowerIsBetter().verdict()).isEqualTo(Verdict.SLOWER);
        assertThat(comparison.margin(0.06).verdict()).isEqualTo(Verdict.EQUIVALENT);
    }

    @Test
    void aLargeRatioIsToldInTimesAndAConclusionPointsToItsWarnings() {
        // The ratios' logarithms are ln 20 and 0.1 to either side, so the radius is 4.303 * 0.1 / sqrt(3).
        Comparison comparison =
                Compare.paired(new double[] {1, 1, 1}, new double[] {20 * Math.exp(-0.1), 20, 20 * Math.exp(0.1)});
        assertThat(Benchbook.conclusion(comparison).render().getFirst().data().get("text/plain"))
                .isEqualTo(
                        "The variant has 20 times higher figures, 95% interval 15.6 to 25.6. [1]\n[1] Warning: few rounds.");
    }

    static Stream<double[][]> degenerate() {
        return Stream.of(
                new double[][] {{}, {}},
                new double[][] {{1}, {2}},
                new double[][] {{5, 5, 5}, {5, 5, 5}},
                new double[][] {{5, 5, 5}, {7, 7, 7}},
                new double[][] {{0, 0, 0}, {1, 2, 3}},
                new double[][] {{1, 2, 3}, {9, Double.NaN, 11}},
                new double[][] {{1, 2, 3}, {9, -10, 11}},
                new double[][] {{1, 2, 3}, {9, Double.POSITIVE_INFINITY, 11}});
    }

    @ParameterizedTest
    @MethodSource("degenerate")
    void degenerateFiguresGiveNoVerdictAndSayWhy(double[][] sides) {
        for (Comparison comparison :
                List.of(Compare.paired(sides[0], sides[1]), Compare.independent(sides[0], sides[1]))) {
            assertThat(comparison.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
            assertThat(comparison.warnings()).isNotEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 8, 30})
    void intervalsCoverTheTruthNineteenTimesInTwenty(int rounds) {
        Random random = new Random(rounds);
        int paired = 0;
        int independent = 0;
        for (int i = 0; i < 4000; i++) {
            double[] drift = random.doubles(rounds, 500, 1500).toArray();
            Comparison pairs = Compare.paired(
                    Arrays.stream(drift)
                            .map(level -> level * Math.exp(0.02 * random.nextGaussian()))
                            .toArray(),
                    Arrays.stream(drift)
                            .map(level -> 1.04 * level * Math.exp(0.02 * random.nextGaussian()))
                            .toArray());
            Comparison apart = Compare.independent(
                    DoubleStream.generate(() -> Math.exp(0.05 * random.nextGaussian()))
                            .limit(rounds + 2)
                            .toArray(),
                    DoubleStream.generate(() -> 1.04 * Math.exp(0.15 * random.nextGaussian()))
                            .limit(rounds + 1)
                            .toArray());
            paired += pairs.low() < 1.04 && pairs.high() > 1.04 ? 1 : 0;
            independent += apart.low() < 1.04 && apart.high() > 1.04 ? 1 : 0;
        }
        assertThat(List.of(paired / 4000.0, independent / 4000.0))
                .allSatisfy(share -> assertThat(share).isBetween(0.93, 0.97));
    }

    @Test
    void lookingAfterEveryRoundRarelyFindsAFalseEffectWhereAPlainIntervalOftenWould() {
        Random random = new Random(7);
        int sound = 0;
        int plain = 0;
        for (int i = 0; i < 1000; i++) {
            double[] noise =
                    DoubleStream.generate(random::nextGaussian).limit(60).toArray();
            List<Estimate> looks = IntStream.rangeClosed(2, noise.length)
                    .mapToObj(n -> Estimate.of(Arrays.copyOf(noise, n)))
                    .toList();
            sound += looks.stream().anyMatch(look -> Math.abs(look.mean()) > look.radiusAtAnyTime(0.05)) ? 1 : 0;
            plain += looks.stream().anyMatch(look -> Math.abs(look.mean()) > look.radius(0.05)) ? 1 : 0;
        }
        assertThat(sound).isBetween(1, 60);
        assertThat(plain).isGreaterThan(200);
    }

    @Test
    void severalVariantsShareTheRisk() {
        List<Variant> variants = List.of(
                SyntheticRuns.variant("A", null), SyntheticRuns.variant("B", "A"), SyntheticRuns.variant("C", "A"));
        Run run = SyntheticRuns.run(
                SyntheticRuns.schedule(1),
                variants,
                9,
                (variant, round) -> SyntheticRuns.tps((variant.name().equals("A") ? ORDINARY : HUGE)[round - 1]));
        assertThat(new Comparisons(run).of("B", null).low())
                .isCloseTo(Compare.paired(ORDINARY, HUGE).low(0.975), within(1e-12));
    }

    @Test
    void effectsAndInteractionsAreThoseThatWerePutIn() {
        List<Variant> cells = new ArrayList<>();
        for (String b : List.of("0", "1")) {
            for (String a : List.of("0", "1")) {
                cells.add(SyntheticRuns.variant(
                        a + b, a.equals("0") ? null : "0" + b, new Variant.Level("a", a), new Variant.Level("b", b)));
            }
        }
        Map<String, Double> truth = Map.of("00", 100.0, "10", 110.0, "01", 200.0, "11", 220 * 1.21);
        Table effects = RunTables.effects(
                SyntheticRuns.run(
                        SyntheticRuns.schedule(1),
                        cells,
                        3,
                        (cell, round) -> SyntheticRuns.tps(round * truth.get(cell.name()))),
                null);
        assertThat(effects.doubleColumn("ratio").asDoubleArray())
                .containsExactly(new double[] {1.21, 2.2, 1.21}, within(1e-9));
    }

    private static List<Concern> warnings(int resetEvery, int rounds, IntFunction<Readings.Builder> readings) {
        return SyntheticRuns.diagnostics(SyntheticRuns.run(
                        SyntheticRuns.schedule(resetEvery),
                        List.of(SyntheticRuns.variant("A", null)),
                        rounds,
                        (_, round) -> readings.apply(round)))
                .stream()
                .map(Diagnostic::concern)
                .toList();
    }

    @Test
    void patternsAreWarnedOfAndNoiseIsNot() {
        Random random = new Random(3);
        assertThat(warnings(1, 12, _ -> SyntheticRuns.tps(1000 + 30 * random.nextGaussian())))
                .isEmpty();
        assertThat(warnings(1, 3, _ -> SyntheticRuns.tps(1000 + random.nextGaussian())))
                .containsExactly(Concern.FEW_ROUNDS);
        assertThat(warnings(1, 12, round -> SyntheticRuns.tps(1000 + 20 * round + random.nextGaussian())))
                .containsExactly(Concern.DRIFT);
        assertThat(warnings(3, 9, round -> SyntheticRuns.tps(ORDINARY[round - 1])))
                .containsExactly(Concern.NOT_RESET, Concern.SAWTOOTH);
        assertThat(warnings(
                        1,
                        6,
                        _ -> SyntheticRuns.tps(1000 + random.nextGaussian())
                                .throughput(
                                        "tps",
                                        "",
                                        0,
                                        IntStream.range(0, 8)
                                                .mapToObj(second -> 800 + 50 * second + random.nextGaussian())
                                                .toList())))
                .containsExactly(Concern.TREND);
    }

    @Test
    void slicesThatWereForcedOnUnevenWritersAreInvalid() {
        Map<String, Double> wal = Map.of("A", 400.0, "alike", 440.0, "more", 900.0, "less", 100.0);
        Schedule plain = SyntheticRuns.schedule(1);
        Run whole = SyntheticRuns.run(
                new Schedule(
                        plain.warmup(),
                        plain.measure(),
                        plain.order(),
                        new Schedule.Slices(false, Duration.ofMillis(100)),
                        plain.data(),
                        null),
                List.of(
                        SyntheticRuns.variant("A", null),
                        SyntheticRuns.variant("alike", "A"),
                        SyntheticRuns.variant("more", "A"),
                        SyntheticRuns.variant("less", "A")),
                5,
                (variant, _) -> SyntheticRuns.tps(1000)
                        .cost("wal", "", wal.get(variant.name()))
                        .cost("disk_written", "MB/s", 20));
        List<Trial> sliced = whole.trials().stream()
                .map(trial -> new Trial(
                        trial.round(),
                        trial.variant(),
                        trial.started(),
                        new TrialMethod(Duration.ofMillis(100), false, null),
                        null,
                        Trial.Conditions.NONE,
                        trial.readings()))
                .toList();
        assertThat(SyntheticRuns.diagnostics(whole)).isEmpty();
        assertThat(SyntheticRuns.diagnostics(new Run(whole.header(), whole.status(), sliced, List.of())))
                .map(warning -> warning.concern() + " " + warning.severity() + " " + warning.variant())
                .containsExactly("UNEVEN_WRITES INVALID more", "UNEVEN_WRITES INVALID less");
    }

    @Test
    void aServerWithAssertionsIsWarnedOf() {
        Run run = SyntheticRuns.run(SyntheticRuns.schedule(1), List.of(SyntheticRuns.variant("A", null)), 0, null);
        Run.Header old = run.header();
        Run.Header header = new Run.Header(
                old.id(),
                old.started(),
                "",
                "",
                old.definition(),
                1,
                List.of(),
                Map.of("A", new ServerBuild("", "", true)),
                List.of());
        assertThat(SyntheticRuns.diagnostics(new Run(header, run.status(), List.of(), List.of())))
                .extracting(Diagnostic::concern)
                .containsExactly(Concern.ASSERTIONS);
    }
}
