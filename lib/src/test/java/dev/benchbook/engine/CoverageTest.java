package dev.benchbook.engine;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.analysis.SyntheticRuns;
import dev.benchbook.analysis.Verdict;
import dev.benchbook.inference.Comparisons;
import dev.benchbook.inference.Judgement;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.run.TrialMethod;
import dev.benchbook.report.ComparisonText;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded simulations of whole runs, in the order that the worker draws, with an effect of the start position. */
class CoverageTest {
    private static final int RUNS = 2000;
    private static final double NOISE = 0.006;

    /** The second place is 0.66% faster than the first, and later ones gain less and less. */
    private static double positionEffect(int position) {
        return 0.0132 * (1 - Math.pow(0.5, position - 1));
    }

    private static double truth(int variant) {
        return 1 + 0.02 * variant;
    }

    private static Run simulate(Random random, int variants, int rounds, double failing, IntToDoubleFunction noise) {
        List<Integer> numbers = IntStream.range(0, variants).boxed().toList();
        long seed = random.nextLong();
        List<Trial> trials = new ArrayList<>();
        for (int round = 1; round <= rounds; round++) {
            double machine = 1000 * Math.exp(0.1 * random.nextGaussian());
            List<Integer> order = RoundOrder.balanced(numbers, round, seed);
            for (int variant : numbers) {
                int position = order.indexOf(variant) + 1;
                double tps = machine
                        * truth(variant)
                        * Math.exp(positionEffect(position) + noise.applyAsDouble(variant) * random.nextGaussian());
                trials.add(new Trial(
                        round,
                        "V" + variant,
                        Instant.EPOCH,
                        TrialMethod.whole(null),
                        random.nextDouble() < failing ? "It failed." : null,
                        new Trial.Conditions(Map.of(Trial.START_ORDER, "" + position), Map.of(), List.of()),
                        SyntheticRuns.tps(tps).build()));
            }
        }
        return SyntheticRuns.run(
                Schedule.of(ofSeconds(1), ofSeconds(1), rounds),
                numbers.stream()
                        .map(number -> SyntheticRuns.variant("V" + number, number == 0 ? null : "V0"))
                        .toList(),
                trials);
    }

    private static boolean allHold(Run run) {
        List<Judgement> all = new Comparisons(run).all();
        return IntStream.range(0, all.size())
                .allMatch(i -> all.get(i).low() <= truth(i + 1)
                        && truth(i + 1) <= all.get(i).high());
    }

    private static double coverage(int runs, Supplier<Boolean> holds) {
        return 100.0 * Stream.generate(holds).limit(runs).filter(held -> held).count() / runs;
    }

    @ParameterizedTest
    @CsvSource({
        "2,5,0",
        "2,6,0",
        "2,7,0",
        "2,8,0",
        "2,25,0",
        "2,9,0.1",
        "2,24,0.2",
        "3,7,0",
        "3,12,0",
        "3,13,0.1",
        "4,9,0",
        "4,16,0.1",
        "5,23,0"
    })
    void theIntervalsTogetherHoldNineteenTimesInTwenty(int variants, int rounds, double failing) {
        Random random = new Random(100L * variants + rounds);
        double coverage = coverage(RUNS, () -> allHold(simulate(random, variants, rounds, failing, _ -> NOISE)));
        assertThat(coverage).isBetween(93.0, 97.0);
    }

    @ParameterizedTest
    @CsvSource({"3,5,2", "3,8,4", "7,5,1", "7,5,3", "7,8,10"})
    void poolingKeepsThatWhenOneVariantIsNoisier(int variants, int rounds, double times) {
        Random random = new Random(100L * variants + rounds);
        double coverage = coverage(
                RUNS,
                () -> allHold(simulate(random, variants, rounds, 0, variant -> variant == 1 ? times * NOISE : NOISE)));
        assertThat(coverage).isGreaterThan(94);
    }

    @Test
    void poolingNarrowsTheIntervalsOfALongSweep() {
        Random random = new Random(1);
        // Alone, a comparison of five rounds has three degrees of freedom, and t is 8.38 for 5% / 14.
        double alone = 8.38 * NOISE * Math.sqrt(2.0 / 5);
        double mean = Stream.generate(() -> simulate(random, 15, 5, 0, _ -> NOISE))
                .limit(40)
                .flatMap(run -> new Comparisons(run).all().stream())
                .mapToDouble(comparison -> Math.log(comparison.high() / comparison.ratio()))
                .average()
                .orElseThrow();
        assertThat(mean / alone).isLessThan(0.75);
    }

    @Test
    void anExtendedRunsIntervalHoldsAfterEveryExtension() {
        Random random = new Random(2);
        double coverage = coverage(400, () -> {
            Run whole = simulate(random, 2, 64, 0, _ -> NOISE);
            return IntStream.iterate(6, rounds -> rounds <= 64, rounds -> rounds + 2)
                    .allMatch(rounds -> allHold(new Run(
                            whole.header(),
                            new Run.Status(
                                    Map.of(),
                                    Map.of(),
                                    List.of(),
                                    "ended",
                                    List.of(),
                                    null,
                                    new Run.Extension(rounds - 2, rounds)),
                            whole.trials().subList(0, 2 * rounds),
                            List.of())));
        });
        assertThat(coverage).isGreaterThan(95);
    }

    @Test
    void roundsThatAllHadOneOrderGiveNoInterval() {
        Run run = simulate(new Random(3), 2, 12, 0, _ -> NOISE);
        List<Trial> survivors = run.trials().stream()
                .filter(trial -> trial.variant().equals("V0") || trial.startPosition() == 2)
                .toList();
        Judgement comparison = new Comparisons(new Run(run.header(), run.status(), survivors, List.of()))
                .all()
                .getFirst();
        assertThat(comparison.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(new ComparisonText(comparison).warnings())
                .singleElement()
                .asString()
                .contains("one start order");
    }
}
