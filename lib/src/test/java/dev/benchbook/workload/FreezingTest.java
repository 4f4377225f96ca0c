package dev.benchbook.workload;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tech.tablesaw.api.Row;
import tech.tablesaw.api.Table;

/** Real loads under slices that end by freezing. With three variants a load's own clock is wrong by a factor of three. */
@Tag("server")
class FreezingTest extends LeakCheckingFixture {
    private static final String COUNT = "SELECT count(*) FROM (SELECT generate_series(1, %d)) AS numbers";

    private static Results three(Workload load, Workload other) {
        return brief("frozen")
                .workload(load)
                .baseline("A")
                .variant("B")
                .variant("C", other)
                .warmup(ofSeconds(1))
                .measure(ofSeconds(2))
                .slices(ofMillis(20))
                .run();
    }

    /** Each client is always in a transaction, so throughput times latency is the number of clients. */
    private static void assertFrozenTimeIsLeftOut(Results results, int clients) {
        assertThat(results.method()).containsPattern("^Measured in slices of \\d+ ms by freezing, because");
        for (Row trial : results.table()) {
            assertThat(trial.getDouble("tps") * trial.getDouble("latency_mean") / 1000)
                    .isCloseTo(clients, withinPercentage(5));
        }
    }

    @Test
    void pgbenchKeepsItsMetricsAndItsTimeline() {
        Results results = three(
                Pgbench.selectOnly().clients(2), Pgbench.selectOnly().clients(2).protocol("prepared"));
        assertFrozenTimeIsLeftOut(results, 2);
        for (Row trial : results.table()) {
            Table timeline = results.timeline()
                    .where(results.timeline().stringColumn("variant").isEqualTo(trial.getString("variant")));
            assertThat(timeline.intColumn("second").asList()).containsExactly(-1, 0, 1);
            assertThat(timeline.last(2).doubleColumn("tps").mean())
                    .isCloseTo(trial.getDouble("tps"), withinPercentage(5));
            assertThat(trial.getDouble("transactions") / trial.getDouble("tps"))
                    .as("its own seconds")
                    .isCloseTo(2, withinPercentage(15));
        }
        assertThat(results.probe("server").doubleColumn("page_tables").min()).isPositive();
    }

    @Test
    void pgbenchRunsItsCountOfLongTransactions() {
        Results results = three(
                Pgbench.script(COUNT.formatted(1_000_000)).transactions(6),
                Pgbench.script(COUNT.formatted(2_000_000)).transactions(6));
        assertFrozenTimeIsLeftOut(results, 1);
        assertThat(results.table().doubleColumn("transactions").asList()).containsOnly(6.0);
    }

    @Test
    void aLongJdbcTransactionIsFrozenInTheServer() {
        Results results = three(Jdbc.script(COUNT.formatted(1_000_000)), Jdbc.script(COUNT.formatted(2_000_000)));
        assertFrozenTimeIsLeftOut(results, 1);
    }

    /** Frozen, a sleep would pass partly in the other's slices, and seem shorter than it is. */
    @ParameterizedTest
    @ValueSource(strings = {"SELECT pg_sleep(%d / 1000.0)", "\\sleep %d ms\nSELECT 1"})
    void aLoadThatSleepsIsNotFrozen(String script) {
        Results results = brief("sleeps")
                .warmup(Duration.ZERO)
                .baseline("A", Pgbench.script(script.formatted(100)).transactions(5))
                .variant("B", Pgbench.script(script.formatted(200)).transactions(5))
                .slices(ofMillis(20))
                .run();
        assertThat(results.method()).contains("whole trials", "waiting off the CPU");
        assertThat(results.figures("A", "latency_mean")[0]).isGreaterThanOrEqualTo(100);
        assertThat(results.figures("B", "latency_mean")[0]).isGreaterThanOrEqualTo(200);
    }

    @Test
    void connectingIsWorkAndNoWait() {
        assertThat(brief("connects")
                        .workload(Pgbench.selectOnly().reconnect())
                        .baseline("A")
                        .variant("B")
                        .warmup(Duration.ZERO)
                        .measure(ofSeconds(1))
                        .slices(ofMillis(20))
                        .run()
                        .method())
                .contains("by freezing");
    }

    @Test
    void aTimeoutThatAScriptSetsRulesFreezingOut() {
        assertThat(brief("timeout")
                        .workload(Pgbench.script("SET lock_timeout = '50ms';\nSELECT 1")
                                .transactions(10))
                        .baseline("A")
                        .variant("B")
                        .warmup(Duration.ZERO)
                        .slices(ofMillis(20))
                        .run()
                        .method())
                .contains("whole trials, because lock_timeout is set");
    }

    @Test
    void slowConnectingIsNotTakenForALoadThatWaits() {
        Results results = brief(Experiment.of("connecting", postgres().set("shared_buffers", "256MB")))
                .workload(Pgbench.selectOnly().scale(10).clients(10).threads(1))
                .baseline("A")
                .variant("B")
                .warmup(Duration.ZERO)
                .slices(ofMillis(20))
                .run();
        assertThat(results.method()).contains("by freezing");
    }
}
