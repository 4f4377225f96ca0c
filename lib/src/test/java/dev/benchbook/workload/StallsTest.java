package dev.benchbook.workload;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.CleanLab;
import dev.benchbook.Rig;
import dev.benchbook.analysis.Results;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class StallsTest extends CleanLab {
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
        try (Rig rig = new Rig(postgres(), queueing)) {
            assertThat(rig.drive(ofMillis(100)).metric("tps")).isPresent();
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
}
