package dev.benchbook.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.benchbook.analysis.Comparison;
import dev.benchbook.analysis.Results;
import dev.benchbook.analysis.Verdict;
import dev.benchbook.model.Schedule;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExtendingTest extends FakeMachineFixture {
    @BeforeEach
    void noisyMachine() {
        machine.speed = second -> 1 + 0.3 * Math.sin(17 * second);
        machine.rounds(Schedule.Rounds.of(6));
    }

    private static double halfWidth(Comparison comparison) {
        return Math.log(comparison.high() / comparison.ratio());
    }

    @Test
    void roundsAreAddedToTheSameRunAndGoOnWithItsBalancedOrder() throws InterruptedException {
        machine.rounds(Schedule.Rounds.of(5));
        Results first = machine.run();
        machine.extend(2);
        Results extended = machine.extend(1);
        assertThat(extended.id()).isEqualTo(first.id());
        assertThat(extended.figures("B", "tps")).hasSize(8).startsWith(first.figures("B", "tps"));
        assertThat(IntStream.range(0, 8)
                        .mapToObj(round -> machine.startOrder().get(2 * round))
                        .filter("A"::equals))
                .hasSize(4);
        assertThat(extended.toString()).contains("8 rounds", "extended after round 7");
        assertThat(extended.warnings()).isEmpty();
    }

    @Test
    void theIntervalBecomesOneThatHoldsAtEveryLook() throws InterruptedException {
        machine.run();
        Comparison extended = machine.extend(4).compare("B");
        // Ten rounds and one term for the order: sqrt(8k / (1 - k)), with k = 1.1 * (1 - (0.0025 / 11)^(1/9)).
        assertThat(halfWidth(extended) / (extended.noise() / Math.sqrt(10))).isCloseTo(4.000, within(0.005));
    }

    @Test
    void theRunMayHaveHadAnotherNumberOfRoundsButNoOtherTrials() throws InterruptedException {
        machine.run();
        machine.rounds(Schedule.Rounds.of(20));
        assertThat(machine.extend(1).figures("A", "tps")).hasSize(7);
        machine.slicing(new Schedule.Slices(true, null));
        assertThatThrownBy(() -> machine.extend(1)).hasMessageContainingAll("no finished run", "run()");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anExtensionThatWasCutShortIsFinishedByEitherCall(boolean byRun) throws InterruptedException {
        String id = machine.run().id();
        machine.interruptAtStart = 2 * (1 + 6 + 2); // with the pilot
        assertThatThrownBy(() -> machine.extend(3)).isInstanceOf(InterruptedException.class);
        assertThat(Results.load("fake").figures("A", "tps")).hasSize(7);
        machine.interruptAtStart = Integer.MAX_VALUE;
        Results finished = byRun ? machine.run() : machine.extend(3);
        assertThat(finished.id()).isEqualTo(id);
        assertThat(finished.figures("A", "tps")).hasSize(9);
        assertThat(finished.toString()).contains("extended after round 6");
    }

    @Test
    void aVariantThatWasNotRunStaysOut() throws InterruptedException {
        FakeSystem c = machine.variant("C");
        c.refusedBeside = 0;
        double[] before = machine.run().figures("B", "tps");
        c.refusedBeside = Integer.MAX_VALUE;
        Results extended = machine.extend(2);
        assertThat(extended.figures("B", "tps")).hasSize(8).startsWith(before);
        assertThat(extended.compare("C").verdict()).isEqualTo(Verdict.NOT_RUN);
    }

    @Test
    void aRunIsLeftAsItIsIfAVariantCanNoLongerRun() throws InterruptedException {
        String before = machine.run().toString();
        b.memory = Long.MAX_VALUE / 4;
        assertThatThrownBy(() -> machine.extend(2)).hasMessageContainingAll("\"B\" cannot run now", "memory");
        assertThat(Results.load("fake")).hasToString(before);
    }

    @Test
    void roundsThatAreTooFewForSeveralComparisonsAreNotCalledNoisy() throws InterruptedException {
        machine.speed = second -> 1 + 0.02 * Math.sin(7 * second);
        List.of("C", "D", "E").forEach(machine::variant);
        b.rate = 2000;
        machine.rounds(Schedule.Rounds.of(3));
        machine.run();

        assertThat(machine.extend(3).compare("B").toString()).contains("too few rounds for so many comparisons");
    }
}
