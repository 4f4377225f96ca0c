package dev.benchbook.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.benchbook.analysis.Results;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.run.Moment;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who runs when, and for how long. */
class SchedulingTest extends FakeMachineFixture {
    private static final Schedule.Slices SHORT = new Schedule.Slices(false, ofMillis(20));

    @ParameterizedTest
    @CsvSource({"true, slices of 20 ms by freezing", "false, slices of 20 ms"})
    void slicesFindTheTrueRatioOnAMachineWhoseSpeedSwings(boolean frozen, String method) throws InterruptedException {
        machine.speed = second -> 1 + 0.4 * Math.sin(second);
        b.rate = 1020;
        machine.slicing(SHORT);
        if (!frozen) {
            Stream.of(a, b).forEach(system -> system.stoppingWithin(ofMillis(1)));
        }
        Results sliced = machine.run();
        assertThat(methods(sliced)).hasSize(4).containsOnly(method);
        assertThat(sliced.table().doubleColumn("seconds").asList()).containsOnly(2.0);
        assertThat(sliced.compare("B").ratio()).isCloseTo(1.02, within(0.003));
        assertThat(sliced.toString()).contains("The variants took turns every 20 ms.");
        assertThat(sliced.method()).startsWith("Measured in slices of 20 ms");
        assertThat(sliced.toText()).contains("Measured in slices").doesNotContain(". -");
        machine.slicing(new Schedule.Slices(true, null));
        assertThat(machine.run().compare("B").noise()).isGreaterThan(0.1);
    }

    @Test
    void fixedAmountsOfWorkEndTogetherHoweverUnequalTheyAre() throws InterruptedException {
        machine.speed = second -> 1 + second / 10;
        Stream.of(a, b).forEach(system -> system.transactions = 2000);
        b.rate = 400;
        machine.slicing(SHORT);
        machine.rounds(Schedule.Rounds.of(1));
        assertThat(machine.run().compare("B").ratio()).isCloseTo(0.4, withinPercentage(1));
        assertThat(machine.measured().getFirst().lastWorkedAt)
                .isCloseTo(machine.trials.getLast().lastWorkedAt, within(100_000_000L));
    }

    @Test
    void allVariantsGetTheMethodThatTheSlowestNeeds() throws InterruptedException {
        machine.rounds(Schedule.Rounds.of(4));
        a.stoppingWithin(ofMillis(1));
        b.stoppingWithin(ofMillis(60));
        assertThat(methods(machine.run())).containsOnly("slices of 100 ms");
        b.stoppingWithin(ofSeconds(10));
        assertThat(methods(machine.run())).containsOnly("slices of 20 ms by freezing");
    }

    @Test
    void wholeTrialsRunInTheOrderThatThePlanGivesAndAreNeverFrozen() throws InterruptedException {
        machine.variant("C");
        machine.slicing(new Schedule.Slices(true, null));
        machine.rounds(Schedule.Rounds.of(8));
        List<String> planned =
                machine.plan().order().stream().map(line -> line.split(": ")[1]).toList();
        machine.run();
        assertThat(Set.copyOf(planned)).hasSizeGreaterThan(2);
        assertThat(String.join(", then ", machine.startOrder())).isEqualTo(String.join(", then ", planned));
        assertThat(machine.trials).allMatch(trial -> trial.freezes == 0);
    }

    @Test
    void aBatchedRunTakesAVariantAtATime() throws InterruptedException {
        machine.rounds(new Schedule.Rounds(2, null, true, false, null, null));
        assertThat(machine.run().method()).isEqualTo("Measured in whole trials, because the order is batched.");
        assertThat(machine.startOrder()).containsExactly("A", "A", "B", "B");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 500, 2000})
    void aLoadThatFailsLeavesTheOthersTheirTrials(int millis) throws InterruptedException {
        machine.variant("C").failsAt = ofMillis(millis);
        machine.slicing(SHORT);
        Results results = machine.run();
        assertThat(statuses(results)).isEqualTo(Map.of("A", "complete", "B", "complete", "C", "failed"));
        assertThat(results.figures("B", "seconds")).containsExactly(2, 2);
        assertThat(results.compare("C").toString()).contains("The load broke.");
    }

    @ParameterizedTest
    @EnumSource(Moment.class)
    void evidenceThatDoesNotHoldFailsTheTrial(Moment moment) throws InterruptedException {
        b.refuted = moment;
        assertThat(machine.run().compare("B").toString()).contains("dial does not hold " + moment + " measuring");
    }
}
