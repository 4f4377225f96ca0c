package dev.benchbook.load.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.model.run.Usage;
import dev.benchbook.treatment.Setting;
import dev.benchbook.workload.Pgbench;
import dev.benchbook.workload.Recovery;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class RecoveryTest extends LeakCheckingFixture {
    @Test
    void variantsReplayTheSameBytesUnlessTheyLogDifferently() {
        Results results = Experiment.of("recovery", postgres())
                .workload(Recovery.after(Pgbench.simpleUpdate()
                                .setup("CREATE TABLE floats AS SELECT pi()")
                                .transactions(1500))
                        .cold())
                .baseline("A")
                .variant("B", Setting.of("recovery_prefetch", "off"), Setting.of("extra_float_digits", -9))
                .variant("C", Setting.of("full_page_writes", "off"))
                .rounds(1)
                .run();
        assertThat(found(results, "B", "recovered rows")).as(results.toString()).containsExactly("as before the crash");
        assertThat(found(results, "B", "page cache")).containsExactly("none");
        assertThat(results.figures("B", "replayed")).isEqualTo(results.figures("A", "replayed"));
        assertThat(results.figures("C", "replayed")[0]).isLessThan(results.figures("A", "replayed")[0] / 2);
    }

    @Test
    void theLogGivesRedoAlone() {
        assertThat(Redo.in("""
                2026-01-01 23:59:58.000 UTC [7] LOG:  database system was interrupted
                2026-01-01 23:59:59.750 UTC [7] LOG:  redo starts at 0/FFFFFF00
                2026-01-02 00:00:01.001 UTC [7] LOG:  redo done at 1/100 system usage: CPU: user: 0.50 s, system: 0.25 s, elapsed: 1.25 s
                """)).isEqualTo(new Redo(1.251, new Usage(0.5, 0.25, Double.NaN, Double.NaN), 512));
    }

    @Test
    void aLoadWithoutACountIsRefused() {
        assertThatThrownBy(() -> Recovery.after(Pgbench.tpcb())).hasMessageContaining("transactions(20_000)");
    }

    @Test
    @Tag("server")
    void anySettingThatChangesWhatTheLoadWritesGetsItsOwnLog() {
        Experiment audited = brief(Experiment.of("audit", postgres()))
                .workload(Recovery.after(Pgbench.script("INSERT INTO t SELECT generate_series(1, 1000)")
                        .setup(
                                "CREATE TABLE t (n int); CREATE TABLE audit (n int); CREATE RULE copy AS ON INSERT TO t DO ALSO INSERT INTO audit VALUES (NEW.n)")
                        .transactions(100)))
                .baseline("A");
        Results results = audited.variant("no rule", Setting.of("session_replication_role", "replica"))
                .run();

        assertThat(results.figures("A", "replayed")[0] / results.figures("no rule", "replayed")[0])
                .isCloseTo(2, within(0.1));
        assertThatThrownBy(audited.variant("B", Setting.of("max_wal_size", "32MB"))::run)
                .hasMessageContaining("max_wal_size would do nothing");
    }
}
