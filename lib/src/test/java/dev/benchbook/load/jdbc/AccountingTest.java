package dev.benchbook.load.jdbc;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.LoadedServer;
import dev.benchbook.analysis.Results;
import dev.benchbook.host.Host;
import dev.benchbook.model.run.Readings;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Pgbench;
import java.time.Duration;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Throughput against loads whose true rate is known: they sleep, and the server notes for how long. */
@Tag("server")
class AccountingTest extends ExperimentFixture {
    private static final String NOTED = """
            CREATE UNLOGGED TABLE slept (seconds float8);
            CREATE FUNCTION nap(seconds float8, alone boolean) RETURNS void LANGUAGE plpgsql AS $$
            DECLARE began timestamptz;
            BEGIN
                IF alone THEN PERFORM pg_advisory_xact_lock(1); END IF;
                began := clock_timestamp();
                PERFORM pg_sleep(seconds);
                INSERT INTO slept VALUES (extract(epoch FROM clock_timestamp() - began));
            END $$""";

    private static double metric(Readings readings, String name) {
        return readings.metric(name).orElseThrow().value();
    }

    /** Clients that take a lock sleep one at a time. No window is a multiple of the transaction. */
    @ParameterizedTest
    @CsvSource({
        "0.51, 1, false, 2000, 0",
        "0.7, 1, false, 100, 0",
        "0.31, 3, false, 1000, 0",
        "0.17, 4, true, 1000, 0",
        "0.21, 1, false, 3000, 300",
        "0.39, 3, false, 900, 300",
        "0.18, 3, true, 900, 300"
    })
    void theRateIsRightForTransactionsOfAnyLength(double seconds, int clients, boolean locked, int millis, int slice)
            throws Exception {
        Jdbc load = Jdbc.script("SELECT nap(" + seconds + ", " + locked + ")")
                .setup(NOTED)
                .clients(clients);
        try (LoadedServer server = new LoadedServer(postgres().set("synchronous_commit", "off"), load)) {
            Readings readings = server.drive(ofMillis(millis), slice == 0 ? null : ofMillis(slice));
            double truth = (locked ? 1 : clients) / Double.parseDouble(server.ask("SELECT avg(seconds) FROM slept"));
            assertThat(metric(readings, "tps")).isCloseTo(truth, withinPercentage(5));
            assertThat(readings.throughput().orElseThrow().measured())
                    .allSatisfy(second -> assertThat(second).isCloseTo(truth, withinPercentage(10)));
        }
    }

    /** One transaction in fifty takes five slices, so there are at most 500 a second, but thousands while none does. */
    @Test
    void aRareLongTransactionCountsWithAllItsTime() throws Exception {
        Jdbc load = Jdbc.script("\\set n random(1, 50)\nSELECT pg_sleep(CASE WHEN :n = 1 THEN 0.1 ELSE 0 END)");
        try (LoadedServer server = new LoadedServer(postgres(), load)) {
            assertThat(metric(server.drive(ofSeconds(1), ofMillis(20)), "tps")).isBetween(250.0, 800.0);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 300})
    void aRateThatIsNotReachedGivesTheCapacity(int slice) throws Exception {
        Jdbc load = Jdbc.script("SELECT nap(0.21, false)").setup(NOTED).rate(500);
        try (LoadedServer server = new LoadedServer(postgres().set("synchronous_commit", "off"), load)) {
            Readings readings = server.drive(ofSeconds(3), slice == 0 ? null : ofMillis(slice));
            assertThat(metric(readings, "tps"))
                    .isCloseTo(
                            1 / Double.parseDouble(server.ask("SELECT avg(seconds) FROM slept")), withinPercentage(5));
        }
    }

    @Test
    void aFigureForEachTransactionIsRightHoweverFewThereAre() {
        String megabyte = "SELECT pg_logical_emit_message(false, 'x', repeat('x', 1000000)), pg_sleep(%s)";
        Results results = brief("per transaction")
                .baseline("once", Pgbench.script(megabyte.formatted(0)).transactions(1))
                .variant("slowly", Jdbc.script(megabyte.formatted(0.21)).clients(2))
                .warmup(Duration.ZERO)
                .run();
        assertThat(results.probe("server").doubleColumn("wal").asList())
                .hasSize(2)
                .allSatisfy(bytes -> assertThat(bytes).isCloseTo(1e6, withinPercentage(3)));
    }

    @Test
    void aLoadThatSleepsOrKeepsTheServerBusyIsNotBlamedOnTheClientOrOnSharedBuffers() {
        Results results = brief("blame")
                .baseline("sleep", Jdbc.script("SELECT pg_sleep(0.2)"))
                .variant(
                        "pgbench sleeps",
                        Pgbench.script("\\sleep 100 ms\nSELECT 1").transactions(2))
                .variant(
                        "index",
                        Pgbench.script("CREATE INDEX ON pgbench_accounts (abalance)")
                                .transactions(1))
                .variant("private memory", Jdbc.script("SELECT length(repeat('x', 50000000 + (random() > 2)::int))"))
                .warmup(Duration.ZERO)
                .run();
        assertThat(statuses(results).values()).containsOnly("complete");
        assertThat(results.figures("private memory", "minor_faults")[0] > 1000
                        || Host.LOCAL
                                .setting("/sys/kernel/mm/transparent_hugepage/enabled")
                                .equals(Optional.of("always")))
                .isTrue();
        assertThat(results.warnings()).noneMatch(text -> text.matches(".*(bottleneck|page faults).*"));
    }
}
