package dev.benchbook.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.benchbook.analysis.Compare;
import dev.benchbook.analysis.Comparison;
import dev.benchbook.analysis.Gate;
import dev.benchbook.analysis.Results;
import dev.benchbook.model.Schedule;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateTest extends FakeMachineFixture {
    private Results gate(int most, Duration budget, int fewest) throws InterruptedException {
        machine.slicing(new Schedule.Slices(true, null));
        machine.rounds(new Schedule.Rounds(most, null, false, true, null, budget, fewest, 0.02));
        return machine.run();
    }

    @BeforeEach
    void addNoise() {
        machine.speed = second -> 1 + 0.02 * Math.sin(1.7 * second);
    }

    @ParameterizedTest
    @CsvSource({"1000, PASSED, Passed", "1500, PASSED, Passed", "900, FAILED, Failed"})
    void aClearCaseIsDecidedLongBeforeItsTimeIsUp(double rate, Gate expected, String word) throws InterruptedException {
        a.rate = 1000;
        b.rate = rate;
        Results results = gate(9999, Duration.ofHours(1), 0);
        assertThat(results.gate()).as(results.toString()).isEqualTo(expected);
        assertThat(results.figures("B", "tps").length).isBetween(6, 40);
        assertThat(results.toString())
                .startsWith(word + ": a slowdown of more than 2%")
                .contains("decided the gate");
    }

    @Test
    void aSlowdownAtTheThresholdIsLeftUndecided() throws InterruptedException {
        b.rate = a.rate / 1.02;
        Results results = gate(9999, Duration.ofMinutes(2), 0);
        assertThat(results.gate()).as(results.toString()).isEqualTo(Gate.UNDECIDED);
        assertThat(results.toString()).contains("Give it more time");
    }

    @Test
    void theLastLookIsAPlainIntervalWithHalfTheErrorRate() throws InterruptedException {
        Results results = gate(4, null, 0);
        Comparison plain = Compare.paired(results.figures("A", "tps"), results.figures("B", "tps"));
        assertThat(results.compare("B").high()).isCloseTo(plain.high(0.975), within(1e-12));
    }

    @Test
    void aVariantThatDidNotRunNeverPasses() throws InterruptedException {
        machine.variant("C").refusedBeside = 0;
        Results results = gate(30, null, 0);
        assertThat(results.compare("B").high()).isLessThan(1.02);
        assertThat(results.gate()).isEqualTo(Gate.UNDECIDED);
        assertThat(results.toString()).contains("for C. A variant has no result");
    }

    @Test
    void theFewestRoundsAreRunEvenIfTheyOutlastTheBudget() throws InterruptedException {
        assertThat(gate(9999, Duration.ofSeconds(10), 5).figures("B", "tps")).hasSize(5);
    }
}
