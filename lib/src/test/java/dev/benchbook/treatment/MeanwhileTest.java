package dev.benchbook.treatment;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Pgbench;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("server")
class MeanwhileTest extends LeakCheckingFixture {
    @Test
    void aStatementRunsAtItsPeriodAndOneThatFailsFailsItsTrial() {
        Results results = brief("statement")
                .baseline(
                        "naps",
                        Meanwhile.sql("VACUUM pgbench_branches; SELECT pg_sleep(0.1)")
                                .every(ofMillis(500)))
                .variant("fails", Meanwhile.sql("SELECT 1 / 0"))
                .measure(ofSeconds(1))
                .run();
        assertThat(results.figures("naps", "meanwhile_time")[0]).isGreaterThan(0.1);
        assertThat(results.figures("naps", "meanwhile_runs")[0]).isBetween(1.0, 4.0);
        assertThat(results.timeline().columnNames()).contains("meanwhile");
        assertThat(results.compare("fails").toString()).contains("division by zero");
        assertThat(Experiment.from(results).plan().toString()).contains("Meanwhile.sql(\"SELECT 1 / 0\")");
    }

    @Test
    void idleSessionsAndAnOldSnapshotAreSeenByTheLoadAndShareSlices() {
        String expects =
                "SELECT 1 / (count(*) FILTER (WHERE state = 'idle') = 99 AND bool_or(state = 'idle in transaction' AND backend_xmin IS NOT NULL))::int FROM pg_stat_activity WHERE application_name = 'benchbook companion'";
        Results results = brief("idle")
                .baseline("A")
                .variant("B", Jdbc.script(expects).clients(2), Meanwhile.idleConnections(99), Meanwhile.oldSnapshot())
                .slices(ofMillis(50))
                .run();
        assertThat(statuses(results).values()).as(results.toString()).containsExactly("complete", "complete");
        assertThat(found(results, "B", "idle connections")).containsExactly("99", "99");
        assertThat(results.method()).contains("slices");
        assertThat(results.warnings()).noneMatch(warning -> warning.contains("max_connections"));
    }

    @Test
    void aSecondLoadHasFiguresAndCpuOfItsOwn() {
        Results results = brief("second")
                .workload(Pgbench.script("SELECT pg_sleep(0.05) FROM pgbench_branches"))
                .baseline("A", Meanwhile.load(Jdbc.selectOnly().clients(2)))
                .run();
        assertThat(results.figures("A", "second_tps")[0]).isGreaterThan(results.figures("A", "tps")[0]);
        assertThat(results.figures("A", "companion_cpu")[0]).isPositive();
        assertThat(results.figures("A", "latency_p50")[0]).isGreaterThanOrEqualTo(49.9);
    }

    @Test
    void aStandbyIsProvedAndItsDelayIsFound() {
        Results results = brief("standby")
                .workload(Jdbc.simpleUpdate())
                .baseline("waits", Standby.synchronous())
                .variant("late", Standby.asynchronous().set("recovery_min_apply_delay", "2s"))
                .run();
        assertThat(found(results, "waits", "standby"))
                .as(results.toString())
                .containsExactly("streaming, sync", "streaming, sync");
        assertThat(found(results, "late", "the standby's recovery_min_apply_delay"))
                .containsExactly("2s");
        assertThat(results.figures("late", "catch_up")[0]).isGreaterThan(1000);
        assertThat(results.toString()).contains("same CPUs and disk");
    }

    @Test
    void whatCannotWorkIsRefusedBeforeMeasuring() {
        Experiment experiment = brief("refused").baseline("A");
        Map.of(
                        "max_connections is 20",
                                experiment.variant(
                                        "B", Setting.of("max_connections", 20), Meanwhile.idleConnections(50)),
                        "wal_level is minimal",
                                experiment.variant("B", Setting.of("wal_level", "minimal"), Standby.asynchronous()),
                        "no commit waits",
                                experiment.variant("B", Setting.of("synchronous_commit", "off"), Standby.synchronous()),
                        "a multiple of the period",
                                experiment.variant("B", Meanwhile.sql("VACUUM").every(ofMinutes(1))),
                        "Give it scale(1)",
                                experiment.variant(
                                        "B", Meanwhile.load(Jdbc.tpcb().scale(5))))
                .forEach((message, wrong) -> assertThatThrownBy(wrong::plan).hasMessageContaining(message));
    }

    @ParameterizedTest
    @CsvSource({
        "recovery_prefech, on, Did you mean recovery_prefetch",
        "recovery_prefetch, sometimes, refuses the settings",
        "max_connections, 99, cannot follow a primary that has 100. Give it 100 or more",
        "max_worker_processes, 0x7, cannot follow a primary that has 8"
    })
    void aStandbysMistakenSettingIsRefusedBeforeMeasuring(String name, String value, String message) {
        assertThatThrownBy(
                        brief("mistaken").baseline("A", Standby.asynchronous().set(name, value))::run)
                .hasMessageContaining(message);
    }

    @Test
    void aStandbyGetsTheAllocatorAndASecondLoadMustReachItsRate() {
        Results results = brief("beside")
                .baseline("A", Standby.asynchronous(), NativeFixture.allocator("libjemalloc.so.2"))
                .variant(
                        "behind",
                        Meanwhile.load(Jdbc.script("SELECT pg_sleep(0.01)").rate(1000)))
                .run();

        assertThat(found(results, "A", "the standby's malloc"))
                .containsExactly("that of libjemalloc.so.2, in postgres");
        assertThat(results.compare("behind").toString()).contains("asked for 1000 a second", "Lower its rate");
    }
}
