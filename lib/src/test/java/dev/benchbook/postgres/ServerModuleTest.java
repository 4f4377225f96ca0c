package dev.benchbook.postgres;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.LoadedServer;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.host.DirectoryCache;
import dev.benchbook.host.Journal;
import dev.benchbook.process.Libc;
import dev.benchbook.text.Units;
import dev.benchbook.treatment.Alignment;
import dev.benchbook.workload.FreeSpaceMap;
import dev.benchbook.workload.Jdbc;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tech.tablesaw.api.Row;
import tech.tablesaw.api.Table;

/** Runs on each installation that BENCHBOOK_TEST_SERVERS lists, or else on the machine's own. */
@Tag("server")
class ServerModuleTest extends ExperimentFixture {
    static Stream<String> servers() {
        return Stream.of(
                requireNonNullElse(System.getenv("BENCHBOOK_TEST_SERVERS"), "").split(":"));
    }

    private static Postgres server(String bin) {
        Postgres postgres = (bin.isEmpty() ? postgres() : Postgres.at(bin))
                .set("shared_buffers", "16MB")
                .set("fsync", "off");
        assumeTrue(
                !bin.isEmpty() || System.getenv("BENCHBOOK_CC") != null,
                "BENCHBOOK_CC is not set: install/benchbook test provides a compiler and the headers");
        return postgres;
    }

    @ParameterizedTest
    @MethodSource("servers")
    void itCompilesWithoutAWarning(String bin) {
        Installation installation = Installation.at(server(bin).spec().binaries());
        try (Journal journal = Journal.open()) {
            assertThat(Path.of(ServerModule.module(installation, journal) + ".log"))
                    .isEmptyFile();
            for (String library : List.of("premap", "seed")) {
                assertThat(Path.of(ServerModule.sessionLibrary(library, installation, journal) + ".log"))
                        .isEmptyFile();
            }
            assertThat(Path.of(ServerModule.pageSizeHelper(installation, journal) + ".log"))
                    .isEmptyFile();
        }
    }

    @ParameterizedTest
    @MethodSource("servers")
    void dataStaysRightAtEveryOffsetAndAcrossACrash(String bin) throws Exception {
        for (int offset = 0; offset <= 56; offset += 8) {
            try (LoadedServer server =
                    new LoadedServer(server(bin), Jdbc.tpcb().clients(3), Alignment.bufferDescriptors(offset))) {
                server.drive(ofMillis(200));
                try (Connection victim = server.cluster().connect()) {
                    Libc.kill(
                            Long.parseLong(Sql.rows(victim, "SELECT pg_backend_pid()")
                                    .getFirst()
                                    .getFirst()),
                            Libc.SIGKILL);
                }
                await().atMost(ofMinutes(1))
                        .pollInterval(ofMillis(20))
                        .until(() -> server.cluster().log().contains("redo done"));
                await().atMost(ofMinutes(1))
                        .pollInterval(ofMillis(20))
                        .ignoreExceptions()
                        .until(() -> server.ask("SELECT 1").equals("1"));
                server.drive(ofMillis(200));
                try (Connection connection = server.cluster().connect()) {
                    Sql.rows(connection, Sql.text("descriptor-function"));
                    assertThat(Long.parseLong(Sql.rows(connection, Sql.text("descriptor-fields"))
                                            .getFirst()
                                            .get(3))
                                    % 64)
                            .isEqualTo(offset);
                }
                assertThat(server.ask("""
    SELECT count(*) > 0, sum(delta) = ALL (ARRAY[(SELECT sum(abalance) FROM pgbench_accounts),
        (SELECT sum(tbalance) FROM pgbench_tellers), (SELECT sum(bbalance) FROM pgbench_branches)])
    FROM pgbench_history""")).isEqualTo("t|t");
                server.ask("CREATE EXTENSION amcheck");
                assertThat(
                                server.ask(
                                        "SELECT bt_index_parent_check('pgbench_accounts_pkey', true), (SELECT count(*) FROM verify_heapam('pgbench_accounts'))"))
                        .isEqualTo("|0");
            }
        }
    }

    @ParameterizedTest
    @MethodSource("servers")
    void theOldMapAgreesWithAPlainReference(String bin) throws Exception {
        for (int blocks : new int[] {1, 2, 37}) {
            try (LoadedServer server =
                            new LoadedServer(server(bin), FreeSpaceMap.old().blocks(blocks));
                    Connection connection = server.cluster().connect()) {
                Sql.rows(
                        connection,
                        "CREATE FUNCTION step(int, int, int) RETURNS int STRICT LANGUAGE C AS '../benchbook.so', 'benchbook_old_map_step'");
                Random random = new Random(blocks);
                int[] free = new int[blocks];
                int next = 0;
                for (int i = 0; i < 1500; i++) {
                    // The first steps overwrite every entry, with requests that must miss. Later ones also name blocks
                    // that are not there.
                    int block = i < blocks ? i : random.nextInt(blocks + 2);
                    int space = random.nextInt(8161);
                    int needed = i < blocks ? 8192 : 1 + random.nextInt(8160);
                    if (block < blocks) {
                        free[block] = space;
                    }
                    int from = next;
                    OptionalInt hit = IntStream.range(0, blocks)
                            .map(k -> (from + k) % blocks)
                            .filter(candidate -> free[candidate] >= needed)
                            .findFirst();
                    if (hit.isPresent()) {
                        free[hit.getAsInt()] -= needed;
                        next = hit.getAsInt() + 1;
                    }
                    assertThat(Sql.rows(connection, "SELECT step(?, ?, ?)", block, space, needed)
                                    .getFirst()
                                    .getFirst())
                            .isEqualTo(hit.isPresent() ? "" + hit.getAsInt() : "");
                }
                assertThatThrownBy(() -> Sql.rows(connection, "SELECT step(0, 9000, 1)"))
                        .hasMessageContaining("must fit a page");
            }
        }
    }

    @ParameterizedTest
    @MethodSource("servers")
    void theLargestTableIsSparseAndTheLoopChecksAndCancels(String bin) throws Exception {
        try (LoadedServer server =
                new LoadedServer(server(bin), FreeSpaceMap.current().blocks(4_166_667))) {
            assertThat(server.ask("SELECT pg_relation_size('benchbook_sparse') / 8192"))
                    .isEqualTo("4166667");
            assertThat(DirectoryCache.bytes(server.cluster().data())).isLessThan(100 * Units.MB);
            assertThatThrownBy(() ->
                            server.ask("SELECT benchbook_free_space_calls('benchbook_sparse', 5000000, false, 1, 1)"))
                    .hasMessageContaining("so many blocks");
            assertThatThrownBy(() -> server.ask("SELECT benchbook_free_space_calls('benchbook_sparse', 1, true, 1, 1)"))
                    .hasMessageContaining("no old free space map");
            assertThatThrownBy(() -> server.ask("SELECT benchbook_free_space_fill('pg_class', 1)"))
                    .hasMessageContaining("must be empty");
            assertThatThrownBy(
                            () -> server.ask(
                                    "SET statement_timeout = 300; SELECT benchbook_free_space_calls('benchbook_sparse', 9, false, 2000000000, 1)"))
                    .hasMessageContaining("statement timeout");
        }
    }

    @ParameterizedTest
    @MethodSource("servers")
    void bothMapsRunAsExperimentsAndMissHalfTheTimeOnOneBlock(String bin) {
        Results results = brief(Experiment.of("maps", server(bin)))
                .baseline("old", FreeSpaceMap.old().clients(2))
                .variant("current", FreeSpaceMap.current().byPgbench(), Alignment.bufferDescriptors(32))
                .warmup(Duration.ZERO)
                .run();
        assertThat(results.table().doubleColumn("misses").asList())
                .hasSize(2)
                .allSatisfy(share -> assertThat(share).isCloseTo(50, within(2.0)));
        assertThat(figure(results.table(), "old", "scanned")).isEqualTo(1);
        assertThat(results.metrics().getString(0, "name")).isEqualTo("calls");
        assertThat(results.compare("current").warnings()).anyMatch(text -> text.contains("re-implementation"));
        assertThat(found(results, "current", "buffer descriptors"))
                .hasSize(2)
                .allMatch(text -> text.matches("0x\\w+[26ae]0, 32 mod \\d+"));
    }

    @Test
    void thePictureAndTheAllocationsComeFromTheServer() {
        Postgres postgres = server("");
        assertThat(Alignment.picture(postgres, 32).render().getFirst().data().get("image/svg+xml"))
                .contains("state at byte 24", "two descriptors write it");
        Table all = Alignment.allocations(postgres);
        Row descriptors = all.where(all.stringColumn("name").isEqualTo("Buffer Descriptors"))
                .row(0);
        assertThat(List.of(descriptors.getLong("bytes"), (long) descriptors.getInt("past_line")))
                .containsExactly(2048L * 64, 0L);
        assertThatThrownBy(() -> Alignment.bufferDescriptors(4)).hasMessageContaining("straddle");
    }

    /** The table has ten times as many rows as ANALYZE samples. The comment makes each copy a dataset of its own. */
    @Test
    void everyCopyOfADatasetHasTheSameStatistics() throws Exception {
        List<String> histograms = new ArrayList<>();
        for (String bin : Stream.concat(servers(), servers().limit(1)).toList()) {
            String setup = "CREATE TABLE t AS SELECT generate_series(1, 300000) AS n; -- " + histograms.size();
            try (LoadedServer server =
                    new LoadedServer(server(bin), Jdbc.script("SELECT 1").setup(setup))) {
                histograms.add(server.ask("SELECT histogram_bounds::text FROM pg_stats WHERE tablename = 't'"));
            }
        }
        assertThat(histograms.getFirst()).startsWith("{");
        assertThat(histograms).containsOnly(histograms.getFirst());
    }
}
