package dev.benchbook.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.analysis.Results;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.model.Schedule;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ResumingAndStoppingTest extends FakeMachineFixture {
    private Results interruptedAtStart(int start) {
        machine.interruptAtStart = start;
        assertThatThrownBy(machine::run).isInstanceOf(InterruptedException.class);
        machine.interruptAtStart = Integer.MAX_VALUE;
        machine.trials.clear();
        return Results.load("fake");
    }

    @Test
    void aResumedRunKeepsItsWholeRoundsAndRepeatsTheBrokenOne() throws InterruptedException {
        machine.speed = second -> 1 + second / 100;
        machine.slicing(new Schedule.Slices(true, null));
        machine.rounds(Schedule.Rounds.of(3));
        Results cut = interruptedAtStart(4);
        assertThat(cut.table().intColumn("round").asList()).containsExactly(1, 1, 2);
        Results finished = machine.run();
        assertThat(finished.id()).isEqualTo(cut.id());
        assertThat(finished.table().intColumn("round").asList()).containsExactly(1, 1, 2, 2, 3, 3);
        assertThat(finished.figures("A", "tps")).startsWith(cut.figures("A", "tps")[0]);
        assertThat(finished.table().doubleColumn("tps").asList())
                .doesNotContain(cut.table().doubleColumn("tps").get(2));
        assertThat(machine.trials).hasSize(4);
    }

    @Test
    void thePlanOfAnInterruptedRunShowsOnlyWhatIsLeft() {
        machine.slicing(new Schedule.Slices(true, null));
        machine.rounds(Schedule.Rounds.of(3));
        Event.Planned whole = machine.plan();
        String id = interruptedAtStart(4).id();
        Event.Planned rest = machine.plan();
        assertThat(rest.order()).isEqualTo(whole.order().subList(1, 3));
        assertThat(rest.duration()).isEqualTo(whole.duration().multipliedBy(2).dividedBy(3));
        assertThat(rest.method().getFirst()).contains(id, "after 3 trials");
    }

    @Test
    void aResumedRunGoesOnByTheMethodThatItHadComeTo() throws InterruptedException {
        machine.rounds(Schedule.Rounds.of(4));
        b.sleepsFrom = Duration.ZERO;
        interruptedAtStart(5);
        b.sleepsFrom = Window.UNLIMITED;
        assertThat(methods(machine.run())).hasSize(8).containsOnly("whole trials");
    }

    private void untilPrecision(double halfWidth, Duration budget, int mostRounds) {
        machine.speed = second -> 1 + 0.3 * Math.sin(17 * second);
        machine.rounds(
                new Schedule.Rounds(mostRounds, null, false, true, new Schedule.Precision(halfWidth, budget), null));
    }

    @Test
    void aRunStopsAtTheFirstRoundThatIsPreciseEnough() throws InterruptedException {
        machine.slicing(new Schedule.Slices(
                false, ofMillis(100))); // so that both runs have the same pilot, and meet the same noise
        untilPrecision(0.05, ofMinutes(10), 50);
        Results results = machine.run();
        assertThat(results.toString()).contains("stopped at a precision of ±5%");
        assertThat(results.compare("B").high() / results.compare("B").ratio()).isLessThanOrEqualTo(1.05);
        untilPrecision(0.05, ofMinutes(10), results.table().rowCount() / 2 - 1);
        machine.now = 0;
        assertThat(machine.run().toString()).contains("ran out of rounds");
    }

    @Test
    void aRunBeginsNoRoundThatItsBudgetDoesNotCover() throws InterruptedException {
        untilPrecision(1e-9, ofSeconds(20), 50);
        machine.slicing(new Schedule.Slices(true, null));
        assertThat(machine.run().toString()).contains("ran out of time");
        assertThat(ofNanos(machine.now)).isEqualTo(ofSeconds(18));
    }

    @Test
    void aRunWithNothingToCompareClaimsNoPrecision() throws InterruptedException {
        untilPrecision(0.005, ofMinutes(10), 50);
        b.refusedBeside = 0;
        assertThat(machine.run().toString())
                .contains("no variant could be compared")
                .doesNotContain("precision of");
    }

    @Test
    void aRunInWhichEveryTrialFailsGivesUpAfterTwoRounds() throws InterruptedException {
        machine.rounds(Schedule.Rounds.of(50));
        Stream.of(a, b).forEach(system -> system.failsAt = Duration.ZERO);
        assertThat(machine.run().table().intColumn("round").asList()).containsExactly(1, 1, 2, 2);
    }

    private void within(Duration budget) {
        machine.rounds(new Schedule.Rounds(9999, null, false, true, null, budget));
    }

    @ParameterizedTest
    @ValueSource(doubles = {1000, 1010, 3000})
    void aTimeBudgetGivesTheSameRoundsWhateverTheEffect(double rate) throws InterruptedException {
        b.rate = rate;
        within(ofSeconds(60));
        Results results = machine.run();
        assertThat(results.figures("B", "tps"))
                .as("rounds of 6 s in 60 s, less 2 s for the run itself and 10 s for the pilot")
                .hasSize(8);
        assertThat(results.toString()).contains("time budget was").doesNotContain("stopping early");
    }

    @ParameterizedTest
    @CsvSource({"0, 3", "1, 1", "4, 4"})
    void aTimeBudgetThatProvesTooShortStillGivesAVerdict(int atLeast, int rounds) throws InterruptedException {
        machine.rounds(new Schedule.Rounds(9999, null, false, true, null, ofSeconds(9), atLeast, null));
        Results results = machine.run();
        assertThat(results.figures("B", "tps")).as("rounds of 6 s").hasSize(rounds);
        assertThat(results.toString()).contains("The time budget was 9 s, or " + rounds + " round");
    }

    @Test
    void aResumedRunGetsWhatIsLeftOfItsTimeBudget() throws InterruptedException {
        within(ofSeconds(60));
        machine.slicing(new Schedule.Slices(true, null));
        interruptedAtStart(2 * 5);
        assertThat(machine.run().figures("B", "tps")).hasSize(9);
        assertThat(machine.trials).hasSize(2 * 5);
    }

    @Test
    void aTimeBudgetIsNotSpentOnNothingToCompare() throws InterruptedException {
        within(ofMinutes(5));
        b.refusedBeside = 0;
        Results results = machine.run();
        assertThat(results.figures("A", "tps")).hasSize(1);
        assertThat(results.toString()).contains("no variant could be compared");
    }
}
