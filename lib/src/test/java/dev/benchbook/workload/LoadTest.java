package dev.benchbook.workload;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.LoadedServer;
import dev.benchbook.analysis.Results;
import dev.benchbook.model.run.Readings;
import dev.benchbook.text.Resources;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("server")
class LoadTest extends ExperimentFixture {
    private static double metric(Readings readings, String name) {
        return readings.metric(name).orElseThrow().value();
    }

    @Test
    void tpccKeepsItsDataConsistentAndItsMix() throws Exception {
        try (LoadedServer server = new LoadedServer(
                postgres().set("fsync", "off").set("shared_buffers", "256MB"),
                Jdbc.tpcc().scale(2).clients(4))) {
            Readings readings = server.drive(ofSeconds(4));
            String conditions = Resources.text(LoadTest.class, "tpcc-consistency.sql");
            assertThat(server.ask(conditions)).isEqualTo("0|0|0|0");
            assertThat(metric(readings, "nopm") / 60 / metric(readings, "tps"))
                    .isCloseTo(0.45, within(3 / Math.sqrt(metric(readings, "transactions"))));
            assertThat(
                            server.ask(
                                    "SELECT count(*) > 60000, min(w_ytd) > 300000, (SELECT min(no_o_id) > 2101 FROM new_order) FROM orders, warehouse WHERE w_id = 1"))
                    .as("orders, payments, deliveries")
                    .isEqualTo("t|t|t");
            server.ask("DELETE FROM order_line WHERE ol_o_id = 5 AND ol_w_id = 1 AND ol_d_id = 1");
            assertThat(server.ask(conditions)).isEqualTo("0|0|0|1");
        }
    }

    @Test
    void aMixFollowsItsWeightsOnASchemaOfOnesOwn() throws Exception {
        Jdbc mix = Jdbc.mix(
                        Jdbc.script("INSERT INTO seen VALUES (1)").weight(3),
                        Jdbc.script("INSERT INTO seen VALUES (0)"))
                .setup("CREATE UNLOGGED TABLE seen (often int)");
        try (LoadedServer server = new LoadedServer(postgres(), mix)) {
            double done = metric(server.drive(ofSeconds(1)), "transactions");
            assertThat(Double.parseDouble(server.ask("SELECT count(*) FROM seen")))
                    .isCloseTo(done, within(1.0));
            assertThat(Double.parseDouble(server.ask("SELECT avg(often) FROM seen")))
                    .isCloseTo(0.75, within(2 / Math.sqrt(done)));
        }
    }

    @Test
    void atAFixedRateLatencyCountsTheWaitForAStart() throws Exception {
        try (LoadedServer server = new LoadedServer(
                postgres(), Jdbc.script("SELECT pg_sleep(0.02)").rate(200))) {
            Readings readings = server.drive(ofSeconds(1));
            assertThat(metric(readings, "latency_p99"))
                    .as("four times what one client can do is due")
                    .isGreaterThan(500);
            assertThat(metric(readings, "tps"))
                    .as("what was done, and not what was due")
                    .isLessThanOrEqualTo(50);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void failuresAndRetriesAreCounted(int tries) throws Exception {
        Jdbc load = Jdbc.script("SELECT sometimes()").maxTries(tries).setup("""
    CREATE SEQUENCE s;
    CREATE FUNCTION sometimes() RETURNS void LANGUAGE plpgsql AS $$ BEGIN IF nextval('s') % 2 = 0 THEN RAISE serialization_failure; END IF; END $$""");
        try (LoadedServer server = new LoadedServer(postgres().set("fsync", "off"), load)) {
            Readings readings = server.drive(ofMillis(500));
            assertThat(metric(readings, tries == 1 ? "failed" : "retries"))
                    .isCloseTo(metric(readings, "transactions"), within(2.0));
            assertThat(metric(readings, tries == 1 ? "retries" : "failed")).isZero();
        }
    }

    @Test
    void pgbenchTakesEveryOptionAndAnAbortIsAFailedTrial() {
        Results results = brief("pgbench")
                .warmup(Duration.ZERO)
                .baseline(
                        "counted",
                        Pgbench.tpcb().clients(2).threads(2).transactions(20).protocol("extended"))
                .variant(
                        "mixed",
                        Pgbench.mix(Pgbench.selectOnly().weight(2), Pgbench.simpleUpdate())
                                .rate(50)
                                .reconnect())
                .variant(
                        "aborted",
                        Pgbench.script("SELECT 1 / (50 - nextval('s'))").setup("CREATE SEQUENCE s"))
                .run();
        assertThat(results.table().stringColumn("status").asList()).containsExactly("complete", "complete", "failed");
        assertThat(figure(results.table(), "counted", "transactions")).isEqualTo(40);
        assertThat(results.table().doubleColumn("tps").isMissing(2)).isTrue();
        assertThat(results.warnings())
                .anyMatch(text -> text.contains("division by zero"))
                .anyMatch(text -> text.contains("The scale is 1 and there are 2 clients"));
        assertThat(results.method()).contains("whole trials", "keeps a fixed rate");
    }

    @Test
    void oneClientDrivesEveryWarehouseHoweverMuchItHasEarned() throws Exception {
        try (LoadedServer server =
                new LoadedServer(postgres().set("fsync", "off"), Jdbc.tpcc().scale(2))) {
            server.ask("UPDATE warehouse SET w_ytd = 9999999999.99; UPDATE district SET d_ytd = 9999999999.99");
            server.drive(ofSeconds(1));
            assertThat(
                            server.ask(
                                    "SELECT count(DISTINCT o_w_id), min(w_ytd) > 1e10 FROM orders, warehouse WHERE o_id > 3000"))
                    .isEqualTo("2|t");
        }
    }
}
