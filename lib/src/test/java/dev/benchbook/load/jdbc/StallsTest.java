package dev.benchbook.load.jdbc;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.LoadedServer;
import dev.benchbook.analysis.Results;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Pgbench;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class StallsTest extends LeakCheckingFixture {
    @Test
    void aLockThatIsNeverReleasedFailsTheTrialAndSaysWhoHasIt() {
        Results results = brief("kept")
                .workload(Jdbc.script("SELECT pg_advisory_lock(1)").clients(2))
                .baseline("A")
                .run();
        assertThat(results.toString())
                .containsPattern(
                        "Client \\d is waiting for Lock:advisory in \"SELECT pg_advisory_lock\\(1\\)\", and client \\d keeps");
    }

    @Test
    void aLongQueueForALockIsNoStall() throws Exception {
        Jdbc queueing = Jdbc.script(
                        "SELECT pg_advisory_xact_lock(1), pg_sleep(CASE nextval('s') WHEN 2 THEN 6.5 ELSE 0 END)")
                .setup("CREATE SEQUENCE s")
                .clients(3);
        try (LoadedServer server = new LoadedServer(postgres(), queueing)) {
            assertThat(server.drive(ofMillis(100)).metric("tps")).isPresent();
        }
    }

    @Test
    void aTransactionPastTheTimeoutFailsTheTrialAndSaysWhatItWaitsFor() {
        Results results = brief("endless")
                .baseline("JDBC", Jdbc.script("SELECT pg_sleep(9999)"))
                .variant("pgbench", Pgbench.script("SELECT pg_sleep(9999)"))
                .timeout(ofSeconds(1))
                .run();
        assertThat(results.warnings())
                .filteredOn(text ->
                        text.contains("within 1 s") && text.contains("Timeout:PgSleep") && text.contains("timeout("))
                .hasSize(2);
    }

    @Test
    void aFailedLoadsStatementsDoNotRunOn() throws Exception {
        try (LoadedServer server = new LoadedServer(
                postgres(),
                Jdbc.script("SELECT pg_sleep(9999 * :client_id + 0.2); SELECT 1 / 0")
                        .clients(2))) {
            assertThatThrownBy(() -> server.drive(ofMillis(100))).hasMessageContaining("division by zero");
            await().atMost(ofMinutes(1))
                    .until(() -> server.ask("SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'")
                            .equals("0"));
        }
    }
}
