package dev.benchbook.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.benchbook.analysis.Results;
import dev.benchbook.model.Schedule;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Loads whose cost for each slice is known, and the method that the pilot comes to. */
class PilotTest extends FakeMachineFixture {
    @BeforeEach
    void useTheDefaultLengths() {
        machine.schedule = Schedule.of(ofSeconds(3), ofSeconds(8), 8);
    }

    private static void refills(FakeSystem system, int millis, double speed) {
        system.recovery = ofMillis(millis);
        system.whileCold = speed;
    }

    /** In slices of 20 ms, the first of these would seem 26% slower where it is 10% faster. */
    @ParameterizedTest
    @CsvSource({"8, 0.2", "1, 0.5", "3, 0.9", "40, 0.9", "40, 0.3"})
    void aVariantThatRefillsItsCachesKeepsItsRatioAndItsFigure(int millis, double speed) throws InterruptedException {
        b.rate = 1100;
        refills(b, millis, speed);
        Results results = machine.run();

        assertThat(results.compare("B").ratio()).isCloseTo(1.1, withinPercentage(1));
        assertThat(results.figures("B", "tps")[0]).isCloseTo(1100, withinPercentage(1));
    }

    @Test
    void variantsThatPayAlikeKeepShorterSlicesThanOnesThatDoNot() throws InterruptedException {
        refills(b, 1, 0.5);
        assertThat(methods(machine.run())).containsOnly("slices of 200 ms by freezing");
        refills(a, 1, 0.5);
        assertThat(methods(machine.run())).containsOnly("slices of 20 ms by freezing");
    }

    /** With one long turn to compare with, this machine's noise would leave the cost of all short slices open. */
    @Test
    void severalLongTurnsKeepTheMachinesNoiseOutOfTheTest() throws InterruptedException {
        machine.speed = second -> 1 + 0.1 * Math.sin(second * 3.1) + 0.05 * Math.sin(second * 7.3);
        assertThat(methods(machine.run())).containsOnly("slices of 50 ms by freezing");
    }

    @Test
    void aCostThatBothPayStillMustNotSpoilTheirFigures() throws InterruptedException {
        Stream.of(a, b).forEach(system -> refills(system, 8, 0.2));
        Results results = machine.run();

        assertThat(results.figures("A", "tps")[0]).isCloseTo(1000, withinPercentage(5));
        assertThat(results.method()).containsPattern("slices of 200 ms.*in slices of 5 ms, [AB] took \\d+% more time");
    }

    @Test
    void aLoadThatGetsOnWhileItIsFrozenIsNotFrozen() throws InterruptedException {
        refills(b, 2, 3);
        assertThat(machine.run().method()).contains("whole trials, because B ran faster in slices");
    }

    @Test
    void workThatGoesOnAfterTheSignalIsOnTheVariantsClock() throws InterruptedException {
        machine.slicing(new Schedule.Slices(false, ofMillis(20)));
        b.overrun = ofMillis(30);
        Results results = machine.run();

        assertThat(methods(results)).containsOnly("slices of 20 ms by freezing");
        assertThat(results.compare("B").ratio()).isCloseTo(1, within(1e-6));
    }

    @Test
    void itTakesLessThanATenthOfFiveMinutesAndStoresNothing() throws InterruptedException {
        machine.rounds(new Schedule.Rounds(9999, null, false, true, null, ofMinutes(5)));
        Results results = machine.run();

        assertThat(ofNanos(machine.trials.getFirst().lastWorkedAt)).isBetween(ofSeconds(15), ofSeconds(25));
        assertThat(ofNanos(machine.now)).isLessThanOrEqualTo(ofMinutes(5));
        assertThat(results.table().rowCount()).isEqualTo(machine.trials.size() - 2);
    }

    @Test
    void aHeadlineThatNoTrialHasEndsTheRunAfterOneRound() {
        machine.headline = "tsp";

        assertThatThrownBy(machine::run).hasMessageContaining("No trial has a metric \"tsp\"");
        assertThat(machine.measured()).hasSize(2);
    }

    @Test
    void aLoadThatSettlesLateIsWarmedUpForLongerUnlessTheWarmUpWasSet() throws InterruptedException {
        machine.speed = second -> 1 + 0.1 * Math.sin(second);
        b.warmsUpFor = ofSeconds(5);
        assertThat(machine.run().compare("B").ratio()).isCloseTo(0.875, within(0.01));

        machine.schedule = machine.schedule.withWarmup(ofSeconds(3), true);
        Results results = machine.run();
        assertThat(results.compare("B").ratio()).isCloseTo(1, within(0.01));
        assertThat(results.method()).containsPattern("it was warmed up for [78] s");

        b.warmsUpFor = ofSeconds(2);
        assertThat(machine.run().method()).doesNotContain("warmed up");
    }

    @Test
    void aCostThatLongerSlicesDoNotLessenRulesThemOut() throws InterruptedException {
        refills(b, 60, 0.75);
        assertThat(machine.run().method())
                .contains("whole trials, because the pilot did not find that longer slices cost B less");
    }

    /** Programs that fault in much memory pay so for being up together, whatever the slices' length. */
    @Test
    void programsThatPayAlikeInSlicesOfAnyLengthAlternate() throws InterruptedException {
        Stream.of(a, b).forEach(system -> system.runLength = ofSeconds(1));
        Stream.of(a, b).forEach(system -> refills(system, 1, 0.5));
        assertThat(methods(machine.run())).containsOnly("slices of 20 ms by freezing");

        Stream.of(a, b).forEach(system -> refills(system, 60, 0.88));
        assertThat(methods(machine.run())).containsOnly("alternating runs");
    }

    /** Whole runs differ too much on this machine to be the reference, and a minute's sixth does not hold three tests. */
    @Test
    void aProgramOfASecondGetsShortSlicesInARunOfAMinute() throws InterruptedException {
        machine.schedule = Schedule.of(ofSeconds(1), ofSeconds(2), 10);
        machine.speed = second -> 1 + 0.1 * Math.sin(second * 3.1) + 0.05 * Math.sin(second * 1.3);
        Stream.of(a, b).forEach(system -> system.runLength = ofSeconds(1));
        Results results = machine.run();

        assertThat(results.method()).containsPattern("slices of (20|50|100) ms");
        assertThat(results.compare("B").noise()).isLessThan(0.015);
        assertThat(ofNanos(machine.trials.getFirst().lastWorkedAt)).isLessThan(ofSeconds(20));
    }

    @ParameterizedTest
    @CsvSource({"0.975, the pilot did not find that longer slices cost B less", "2, B ran faster in slices"})
    void aProgramThatLongTurnsChangeAsSlicesDoAlternates(double speed, String reason) throws InterruptedException {
        Stream.of(a, b).forEach(system -> system.runLength = ofSeconds(1));
        refills(b, 100, speed);
        Results results = machine.run();

        assertThat(results.method()).contains("alternating runs, because " + reason);
    }

    @Test
    void aPilotThatCannotCompleteItsTestsGivesThemUp() throws InterruptedException {
        Stream.of(a, b).forEach(system -> system.runLength = ofSeconds(2));
        machine.run();

        assertThat(ofNanos(machine.trials.getFirst().lastWorkedAt)).isLessThan(ofSeconds(21));
    }

    @Test
    void oneSlowUnbrokenRunIsNotTakenForAGain() throws InterruptedException {
        Stream.of(a, b).forEach(system -> system.runLength = ofSeconds(3));
        machine.speed = second -> second > 9 && second < 18 && (int) (second / 3) % 2 == 1 ? 0.7 : 1;

        assertThat(machine.run().method()).contains("slices of 1 s");
    }

    @Test
    void slowFirstRunsAreNotTakenForAGain() throws InterruptedException {
        machine.slicing(new Schedule.Slices(false, ofMillis(20)));
        machine.schedule = machine.schedule.withWarmup(Duration.ZERO, false);
        Stream.of(a, b).forEach(system -> system.runLength = ofMillis(400));
        Stream.of(a, b).forEach(system -> system.warmsUpFor = ofSeconds(2));
        assertThat(methods(machine.run())).containsOnly("slices of 20 ms by freezing");
    }

    @Test
    void runsAlternateWhereSlicesWouldHaveToBeAsLongAsARun() throws InterruptedException {
        a.runLength = ofMillis(400);
        b.runLength = ofMillis(150);
        assertThat(methods(machine.run())).containsOnly("slices of 20 ms by freezing");

        refills(b, 8, 0.2);
        assertThat(methods(machine.run())).containsOnly("alternating runs");
    }

    @Test
    void runsThatWaitAlternateAndShareTheMachinesDrift() throws InterruptedException {
        machine.speed = second -> 1 + 0.3 * Math.sin(second / 3);
        a.runLength = ofMillis(400);
        b.runLength = ofMillis(150);
        b.sleepsFrom = Duration.ZERO;
        b.rate = 1100;
        Results results = machine.run();

        assertThat(results.method()).contains("alternating runs, because the load spends its time waiting");
        assertThat(results.compare("B").ratio()).isCloseTo(1.1, withinPercentage(1));
        assertThat(results.compare("B").noise()).isLessThan(0.02);
        assertThat(results.figures("A", "seconds")).containsOnly(8.0);
        assertThat(results.figures("B", "seconds")).containsOnly(7.95);
    }

    @Test
    void freshRunsAlternateInARunThatIsTooShortToTestSlices() throws InterruptedException {
        machine.schedule = Schedule.of(Duration.ZERO, ofSeconds(1), 4);
        a.runLength = ofSeconds(3);
        b.runLength = ofMillis(10);
        Results results = machine.run();

        assertThat(methods(results)).containsOnly("alternating runs");
        assertThat(machine.measured()).hasSize(8);
        assertThat(results.figures("A", "seconds")).containsOnly(3.0);
        assertThat(results.figures("B", "seconds")).containsOnly(1.0);
    }

    @Test
    void variantsThatMeetOnAPortRunOneAtATime() throws InterruptedException {
        machine.variant("C");
        b.needsThePort = true;
        Results results = machine.run();

        assertThat(results.method()).contains("whole trials, because B failed once slices were tried");
        assertThat(results.figures("B", "tps")).hasSize(8);
    }

    @Test
    void withoutAPilotTheClientIsCompiledBeforeTheFirstTrial() throws InterruptedException {
        machine.slicing(new Schedule.Slices(true, null));
        Stream.of(a, b).forEach(system -> system.compilesFor = ofSeconds(12));
        Results results = machine.run();

        assertThat(results.figures("A", "tps")).hasSize(8).containsOnly(new double[] {1000}, within(0.01));
        assertThat(results.figures("B", "tps")).hasSize(8).containsOnly(new double[] {1000}, within(0.01));
        assertThat(ofNanos(machine.trials.getFirst().lastWorkedAt)).isBetween(ofSeconds(12), ofSeconds(16));
    }

    @Test
    void withoutAPilotTheFirstRoundsShowThatALoadSettlesLate() throws InterruptedException {
        machine.slicing(new Schedule.Slices(true, null));
        machine.schedule = machine.schedule.withWarmup(ofSeconds(3), true);
        machine.speed = second -> 1 + 0.002 * Math.sin(second);
        b.warmsUpFor = ofSeconds(7);
        machine.run();
        Results results = machine.extend(1);

        assertThat(results.figures("B", "tps")).hasSize(9);
        assertThat(results.compare("B").ratio()).isCloseTo(1, within(0.002));
        assertThat(results.method())
                .isEqualTo(
                        "Measured in whole trials, because that was asked for. The load settles late, so it was warmed up for 11 s.");
    }
}
