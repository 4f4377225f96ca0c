package dev.benchbook.experiment;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.model.Schedule;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.system.postgres.PostgresKind;
import dev.benchbook.workload.Drivers;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Memory;
import dev.benchbook.workload.Pgbench;
import dev.benchbook.workload.Workload;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class TimeBudgetTest {
    private static final Jdbc READS = Jdbc.selectOnly().scale(50).clients(4);

    private final ScheduleOptions options = new ScheduleOptions();

    private Schedule within(Duration budget, Workload load, int variants) {
        options.budget = budget;
        return options.schedule(
                Collections.nCopies(variants, new Drivers().of(load.spec())),
                new PostgresKind()
                        .options(Postgres.find().set("shared_buffers", "1GB").spec()));
    }

    @Test
    void withAmpleTimeTheLengthIsTheGeometricMeanOfTheFixedCostAndTheTimeOfEqualNoise() {
        assertThat(new TimeBudget(ofMinutes(600), 2, ofSeconds(4)).bestMeasure(ofSeconds(1)))
                .isEqualTo(ofSeconds(4));
        assertThat(new TimeBudget(ofMinutes(600), 2, ofSeconds(25)).bestMeasure(ofSeconds(1)))
                .isEqualTo(ofSeconds(10));
    }

    @Test
    void littleTimeGoesToMoreAndShorterRounds() {
        assertThat(within(ofMinutes(5), READS, 2).measure()).isEqualTo(ofSeconds(3));
        assertThat(within(ofSeconds(40), READS, 2).measure()).isEqualTo(ofSeconds(1));
    }

    @Test
    void loadsWithASlowStartKeepTheUsualLengths() {
        assertThat(within(ofMinutes(5), Pgbench.selectOnly().scale(50), 2).measure())
                .as("its backends are premapped")
                .isEqualTo(ofSeconds(3));
        Schedule writes = within(ofMinutes(5), Jdbc.tpcb(), 2);
        assertThat(List.of(writes.warmup(), writes.measure())).containsExactly(ofSeconds(3), ofSeconds(8));
    }

    @Test
    void whatIsSetIsKept() {
        options.rounds = 10;
        options.warmup = ofSeconds(2);
        Schedule schedule = within(ofSeconds(202), Memory.pointerChase("1MB"), 2);
        assertThat(schedule.order().rounds()).isEqualTo(10);
        assertThat(schedule.measure())
                .as("10 s a trial, less 2 of warm-up and 1 of overhead")
                .isEqualTo(ofSeconds(7));
    }

    @Test
    void whatCannotBeDoneIsRefusedWithTheRemedy() {
        assertThatThrownBy(() -> within(ofSeconds(30), READS, 8))
                .hasMessageContainingAll("too short", "48 s", "more time");
        options.precision = new Schedule.Precision(0.01, ofMinutes(1));
        assertThatThrownBy(() -> within(ofMinutes(5), READS, 2)).hasMessageContaining("budget of its own");
    }
}
