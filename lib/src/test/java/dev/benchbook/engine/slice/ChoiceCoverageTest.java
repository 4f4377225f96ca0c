package dev.benchbook.engine.slice;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.analysis.Compare;
import dev.benchbook.analysis.Comparison;
import dev.benchbook.model.Schedule;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Seeded simulations of a pilot, the choice that follows from it, and eight rounds by that method. The noise is as measured on a
 * virtual machine: neighbouring stretches of time differ by about 6% whatever their length.
 */
class ChoiceCoverageTest {
    private static final int RUNS = 2000;
    private static final int ROUNDS = 8;
    private static final double STRETCH_NOISE = 0.06 / Math.sqrt(2);
    private static final double LASTING_NOISE = 0.005;
    private static final Duration TRIED = ofMillis(5);
    private static final Duration MEASURE = ofSeconds(8);
    private static final MethodChoice CHOICE = new MethodChoice(
            Schedule.of(ofSeconds(3), MEASURE, ROUNDS), ofSeconds(88), Optional.empty(), false, Optional.empty(), true);

    /** How a pilot spends its time, and how much of a reference's noise lasts through all its turns. */
    private record Tests(int repetitions, int turns, double lasting) {
        double noise() {
            return Math.sqrt(2) * STRETCH_NOISE * Math.sqrt(lasting + (1 - lasting) / turns);
        }
    }

    private static LoadProfile profile(Random random, Tests tests, double costMillis) {
        List<Double> slowdowns = Stream.generate(
                        () -> Math.log1p(costMillis / TRIED.toMillis()) + tests.noise() * random.nextGaussian())
                .limit(tests.repetitions())
                .toList();
        return new LoadProfile(
                "",
                Window.UNLIMITED,
                Optional.empty(),
                Optional.empty(),
                new WaitStatistics(),
                new LoadProfile.Writing(Writes.NONE, 1, 0, Window.UNLIMITED),
                MEASURE,
                List.of(new SliceCost(TRIED, slowdowns)),
                Optional.empty(),
                Duration.ZERO);
    }

    private static double[] rounds(Random random, double costMillis, Duration slice) {
        double millis = (slice == null ? MEASURE : slice).toMillis();
        double noise = Math.hypot(LASTING_NOISE, STRETCH_NOISE * Math.sqrt(millis / MEASURE.toMillis()));
        return DoubleStream.generate(() -> (1 + costMillis / millis) * Math.exp(noise * random.nextGaussian()))
                .limit(ROUNDS)
                .toArray();
    }

    private static double coverage(double costMillis, Function<Random, Duration> slice) {
        Random random = new Random(1);
        int held = 0;
        for (int run = 0; run < RUNS; run++) {
            Duration length = slice.apply(random);
            Comparison comparison = Compare.paired(rounds(random, 0, length), rounds(random, costMillis, length));
            held += comparison.low() <= 1 && 1 <= comparison.high() ? 1 : 0;
        }
        return 100.0 * held / RUNS;
    }

    /** The costs go from none, through those that the pilot can barely see, to that of refilling a large cache. */
    @ParameterizedTest
    @ValueSource(doubles = {0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 1, 4})
    void theIntervalHoldsWhateverASliceCostsOneVariant(double costMillis) {
        for (Tests tests : List.of(
                new Tests(20, 1, 0),
                new Tests(20, 3, 0),
                new Tests(6, 8, 0),
                new Tests(6, 8, 1),
                new Tests(20, 3, 1))) {
            double coverage = coverage(
                    costMillis,
                    random -> CHOICE.choose(List.of(profile(random, tests, 0), profile(random, tests, costMillis)))
                            .slice());
            assertThat(coverage).as(tests.toString()).isGreaterThan(93);
        }
    }

    @Test
    void withoutTheChoiceItWouldNot() {
        assertThat(coverage(0.2, _ -> ofMillis(20))).isLessThan(30);
    }
}
