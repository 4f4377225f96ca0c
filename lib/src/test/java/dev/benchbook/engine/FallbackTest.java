package dev.benchbook.engine;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.benchbook.analysis.Results;
import dev.benchbook.chart.Chart;
import dev.benchbook.chart.Charts;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.host.Host;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Variant;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When slices give way to whole trials, what that costs, and what the reader is told. */
class FallbackTest extends FakeMachineFixture {
    @BeforeEach
    void runForLongEnoughToHaveAPilot() {
        machine.schedule = Schedule.of(ofSeconds(2), ofSeconds(4), 2);
    }

    /** The time beyond two rounds of two trials. */
    private Duration timeLost() {
        return ofNanos(machine.now)
                .minus(machine.schedule
                        .warmup()
                        .plus(machine.schedule.measure())
                        .multipliedBy(4));
    }

    @Test
    void aLoadThatSleepsGetsWholeTrialsAfterTheStartOfThePilot() throws InterruptedException {
        b.sleepsFrom = Duration.ZERO;
        Results results = machine.run();
        assertThat(results.method()).matches("Measured in whole trials, because .* waiting off the CPU.*");
        assertThat(results.compare("B").ratio()).isCloseTo(1, within(1e-9));
        assertThat(machine.measured()).hasSize(4);
        assertThat(timeLost()).isLessThanOrEqualTo(ofSeconds(1));
    }

    @Test
    void aLoadThatBeginsToSleepAfterThePilotIsStartedAgainAtOnce() throws InterruptedException {
        machine.schedule = Schedule.of(ofSeconds(1), ofSeconds(30), 2);
        b.sleepsFrom = ofSeconds(15);

        assertThat(methods(machine.run())).hasSize(4).containsOnly("whole trials");
        assertThat(machine.measured()).hasSize(6);
        assertThat(machine.measured().subList(2, 6)).allMatch(trial -> trial.freezes == 0);
        assertThat(machine.measured().getFirst().measuredNanos)
                .isLessThan(ofSeconds(17).toNanos());
    }

    @Test
    void roundsThatWereSlicedBeforeSlicesProvedInvalidAreRunAgain() throws InterruptedException {
        machine.rounds(Schedule.Rounds.of(4));
        b.sleepsFromStart = 6;
        Results results = machine.run();

        assertThat(methods(results)).hasSize(8).containsOnly("whole trials");
        assertThat(results.table().intColumn("round").asList()).containsExactly(1, 1, 2, 2, 3, 3, 4, 4);
        assertThat(results.toString()).contains("Slices proved invalid in round 3");
    }

    @Test
    void aLoadThatMustNotBeFrozenGivesItsOwnReason() throws InterruptedException {
        b.againstFreezing = "it has a timeout";
        assertThat(machine.run().method()).isEqualTo("Measured in whole trials, because it has a timeout.");
        assertThat(timeLost()).isLessThanOrEqualTo(ofSeconds(1));
    }

    @Test
    void aRunThatIsTooShortForAPilotIsSlicedOnlyIfThatIsAskedFor() throws InterruptedException {
        machine.schedule = Schedule.of(Duration.ZERO, ofMillis(200), 4);

        assertThat(machine.run().method())
                .isEqualTo("Measured in whole trials, because the run is too short for a pilot to test slices.");
        assertThat(machine.trials).noneMatch(trial -> trial.pilot);
        machine.slicing(new Schedule.Slices(false, ofMillis(50)));
        assertThat(methods(machine.run())).containsOnly("slices of 50 ms by freezing");
    }

    @Test
    void writesThatBypassTheLogAreComparedToo() throws InterruptedException {
        Stream.of(a, b).forEach(system -> {
            system.writesFrom = Duration.ZERO;
            system.recordsEach = 0;
            system.unloggedBytes = 8192;
        });
        assertThat(methods(machine.run())).containsOnly("slices of 100 ms by freezing");
        a.unloggedBytes = 100;
        assertThat(machine.run().method()).contains("whole trials, because one variant writes much more");
    }

    @Test
    void writersAreNotSlicedIntoATimedCheckpoint() throws InterruptedException {
        Stream.of(a, b).forEach(system -> system.checkpointInterval = ofSeconds(5));
        assertThat(methods(machine.run())).containsOnly("slices of 20 ms by freezing");
        Stream.of(a, b).forEach(system -> system.writesFrom = Duration.ZERO);
        assertThat(machine.run().method()).contains("Measured in whole trials", "timed checkpoint");
    }

    @Test
    void aLoadThatSleepsButStopsByItselfIsSliced() throws InterruptedException {
        Stream.of(a, b).forEach(system -> system.stoppingWithin(ofMillis(20)).sleepsFrom = Duration.ZERO);
        assertThat(methods(machine.run())).containsOnly("slices of 20 ms");
    }

    @Test
    void equalWritersGetLongerSlices() throws InterruptedException {
        Stream.of(a, b).forEach(system -> system.writesFrom = Duration.ZERO);
        b.rate = 800;
        assertThat(methods(machine.run())).containsOnly("slices of 100 ms by freezing");
    }

    @Test
    void aVariantThatIsSlowToConnectDoesNotSeemToWriteLess() throws InterruptedException {
        Stream.of(a, b).forEach(system -> system.writesFrom = Duration.ZERO);
        a.connecting = ofMillis(500);
        assertThat(machine.run().method()).startsWith("Measured in slices");
    }

    @ParameterizedTest
    @CsvSource({"7, 700", "5, 400"})
    void aVariantThatWritesMuchMoreIsNotSlicedUnlessThatIsAskedFor(int records, int rate) throws InterruptedException {
        machine.schedule = Schedule.of(ofSeconds(20), ofSeconds(20), 2);
        Stream.of(a, b).forEach(system -> system.writesFrom = Duration.ZERO);
        b.recordsEach = records;
        b.rate = rate;
        assertThat(machine.run().method()).contains("Measured in whole trials, because one variant writes much more");
        assertThat(timeLost()).isLessThanOrEqualTo(ofSeconds(22));
        machine.slicing(new Schedule.Slices(false, ofMillis(50)));
        assertThat(methods(machine.run())).containsOnly("slices of 50 ms by freezing");
    }

    @Test
    void storageSettingsMatterOnlyToALoadThatWrites() throws InterruptedException {
        b.storage = Map.of("fsync", "off");
        assertThat(methods(machine.run())).containsOnly("slices of 20 ms by freezing");
        a.writesFrom = Duration.ZERO;
        assertThat(machine.run().method())
                .contains("Measured in whole trials, because the load writes and the variants differ in fsync");
    }

    @Test
    void slicesThatProveInvalidOnlyAfterTheyWereMeasuredDoNotCount() throws InterruptedException {
        b.writesFrom = ofMillis(3500);
        assertThat(methods(machine.run())).hasSize(4).containsOnly("whole trials");
        assertThat(machine.measured()).hasSize(6);
    }

    @Test
    void variantsThatFitOnlyOneAtATimeRunThatWay() throws InterruptedException {
        Stream.of(a, b).forEach(system -> system.memory = Host.LOCAL.spareMemory() * 2 / 3);
        assertThat(machine.plan().method())
                .containsExactly("whole trials, because memory does not hold all the variants at once");
        Stream.of(a, b).forEach(system -> {
            system.memory = 1;
            system.refusedBeside = 1;
        });
        assertThat(machine.run().method()).contains("Measured in whole trials, because the machine could not provide");
    }

    @Test
    void aVariantThatIsRefusedEvenAloneIsNotRunAndTheOthersAreStillSliced() throws InterruptedException {
        machine.variant("C").refusedBeside = 0;
        Results results = machine.run();
        assertThat(results.compare("C").toString()).contains("too few pages");
        assertThat(methods(results)).hasSize(4).containsOnly("slices of 20 ms by freezing");
    }

    @Test
    void aSweepSaysAndShowsWhereItsMethodChanges() throws InterruptedException {
        FakeMachine swept = new FakeMachine(folder.resolve("results"));
        swept.schedule = machine.schedule;
        for (String size : List.of("1", "2", "4")) {
            for (String name : List.of("A", "B")) {
                swept.variant(
                                        name + ", size=" + size,
                                        name.equals("A") ? null : "A, size=" + size,
                                        List.of(new Variant.Level("variant", name), new Variant.Level("size", size)))
                                .sleepsFrom =
                        size.equals("4") ? Duration.ZERO : Window.UNLIMITED;
            }
        }
        Results results = swept.run();
        assertThat(results.method())
                .contains(
                        "At size=1; at size=2: measured in slices of 20 ms by freezing, because",
                        "At size=4: measured in whole trials, because");
        for (Chart chart : List.of(
                results.chart(),
                Charts.sweep(results.table(), "size", "tps", "treatment"),
                Charts.line(results.comparisons(), "size", "ratio", "treatment"))) {
            assertThat(chart.render().getFirst().data().get("image/svg+xml"))
                    .asString()
                    .contains("slices of 20 ms by freezing at 1 to 2", "whole trials at 4");
        }
        assertThat(results.effects().stream()
                        .filter(row -> row.getString("warnings").contains("mixed methods"))
                        .map(row -> row.getString("effect")))
                .contains("size: 4 over 1")
                .doesNotContain("size: 2 over 1");
    }
}
