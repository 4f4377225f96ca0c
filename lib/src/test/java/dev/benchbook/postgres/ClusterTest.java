package dev.benchbook.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.LoadedServer;
import dev.benchbook.host.DirectoryCache;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.ServerBuild;
import dev.benchbook.model.workload.Transport;
import dev.benchbook.process.Affinity;
import dev.benchbook.process.Command;
import dev.benchbook.testing.Traces;
import dev.benchbook.text.Units;
import dev.benchbook.workload.Jdbc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tech.tablesaw.api.Table;

@Tag("server")
class ClusterTest extends ExperimentFixture {
    @Test
    void nobodyElseCanConnect() throws Exception {
        try (LoadedServer server = new LoadedServer(postgres(), Jdbc.script("SELECT 1"))) {
            assertThat(server.ask("SHOW listen_addresses")).isEqualTo("127.0.0.1");
            assertThat(Files.getPosixFilePermissions(Path.of(server.ask("SHOW unix_socket_directories"))))
                    .isEqualTo(PosixFilePermissions.fromString("rwx------"));
            for (Transport transport : Transport.values()) {
                assertThatThrownBy(() -> server.cluster().endpoint(transport).connect(Map.of("password", "benchbook")))
                        .hasMessageContaining("password authentication failed");
            }
            String password = server.cluster()
                    .client(Path.of("printenv"), Transport.TCP)
                    .with("PGPASSWORD")
                    .attempt()
                    .output()
                    .strip();
            assertThat(password).hasSizeGreaterThan(30);
            assertThat(Command.of(
                                    "grep",
                                    "-rlsF",
                                    "-f",
                                    "-",
                                    server.cluster().folder(),
                                    "/proc/" + server.cluster().postmaster().number() + "/cmdline")
                            .reading(password)
                            .attempt()
                            .output())
                    .isEmpty();
            assertThat(Files.getPosixFilePermissions(server.cluster().data()))
                    .isEqualTo(PosixFilePermissions.fromString("rwx------"));
            assertThat(Files.getAttribute(server.cluster().data(), "unix:uid")).isNotEqualTo(0);
        }
    }

    /** The limits are autovacuum's defaults. Its work would make a load that only reads count as one that writes. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNewServerHasNoTableThatIsDueForAutovacuum(boolean withData) throws Exception {
        try (LoadedServer server = new LoadedServer(
                postgres().set("autovacuum", "off"),
                withData ? Jdbc.selectOnly().scale(1) : Jdbc.script("SELECT 1"))) {
            for (String database : List.of(server.ask("SELECT current_database()"), "template1")) {
                String due = server.cluster()
                        .psql(Transport.UNIX, Map.of())
                        .with("-qAt", "-c", "\\connect " + database, "-c", """
                                SELECT count(*) || ' due: ' || coalesce(string_agg(s.relname, ', '), '')
                                FROM pg_stat_all_tables s JOIN pg_class c ON c.oid = relid
                                WHERE n_dead_tup > 50 + 0.2 * reltuples OR n_ins_since_vacuum > 1000
                                  OR (n_mod_since_analyze > 50 + 0.1 * reltuples AND relkind = 'r' AND s.relname <> 'pg_statistic')
                                """)
                        .attempt()
                        .output();
                assertThat(due.strip()).as(database).isEqualTo("0 due:");
            }
        }
    }

    @Test
    void aServerAnswersInTypedTablesAndLeavesNothing() {
        List<String> before = Traces.all();
        try (Server server = postgres().start()) {
            Table table = server.query(
                    "CREATE TABLE t AS SELECT 1 AS n, '17.10' AS v, 0.5 AS n2, NULL::int8 AS gone, true AS b; TABLE t");
            assertThat(table.columns())
                    .extracting(column -> column.type().name())
                    .containsExactly("INTEGER", "STRING", "DOUBLE", "LONG", "BOOLEAN");
            assertThat(table.getString(0, "v")).isEqualTo("17.10");
            assertThatThrownBy(() -> server.query("SELEC"))
                    .isInstanceOf(BenchbookException.class)
                    .hasMessageContaining("syntax error");
        }
        assertThat(Traces.all()).isEqualTo(before);
    }

    @Test
    void aDatasetIsBuiltOnceRebuiltIfDamagedAndDroppedPastTheLimit() throws IOException {
        postgres();
        Installation installation = Installation.at(null);
        AtomicInteger built = new AtomicInteger();
        Function<String, Dataset> named =
                name -> new Dataset(List.of(name), 0, true, _ -> built.incrementAndGet(), _ -> {});
        try (Journal journal = Journal.open()) {
            Path first = new Snapshots(journal, folder, Units.GB)
                    .of(installation, List.of(), Map.of(), named.apply("a"), () -> {});
            assertThat(new Snapshots(journal, folder, Units.GB)
                            .of(installation, List.of(), Map.of(), named.apply("a"), () -> {}))
                    .isEqualTo(first);
            assertThat(built).hasValue(1);
            Files.writeString(first.resolve("global/pg_control"), "damaged");
            new Snapshots(journal, folder, Units.GB).of(installation, List.of(), Map.of(), named.apply("a"), () -> {});
            assertThat(built).hasValue(2);
            assertThat(first.resolve("global/pg_control")).hasSize(8192);
            assertThat(new Snapshots(journal, folder, Units.MB)
                            .of(installation, List.of(), Map.of(), named.apply("b"), () -> {}))
                    .exists();
            assertThat(first).doesNotExist();
        }
    }

    @Test
    void aRebuiltServerIsAnotherBuild() throws IOException {
        postgres();
        Installation real = Installation.at(null);
        Path bin = openFolder();
        try {
            for (String name : List.of("postgres", "initdb", "psql", "pgbench")) {
                Files.setPosixFilePermissions(
                        Files.writeString(bin.resolve(name), "#!/bin/sh\nexec '" + real.program(name) + "' \"$@\"\n"),
                        PosixFilePermissions.fromString("rwxr-xr-x"));
            }
            ServerBuild before = Installation.at(bin.toString()).build();
            Files.writeString(bin.resolve("postgres"), "# patched\n", StandardOpenOption.APPEND);
            assertThat(Installation.at(bin.toString()).build().hash()).isNotEqualTo(before.hash());
            assertThatThrownBy(() -> ServerModule.check(
                            Installation.at(bin.toString()), Map.of("shared_preload_libraries", ServerModule.LIBRARY)))
                    .hasMessageContaining("Install postgresql-server-dev-");
        } finally {
            Command.of("rm", "-r", bin).attempt();
        }
    }

    @Test
    void whatInitdbChoseForItsOptionsIsKept() {
        try (Server server = postgres().initdb("--wal-segsize=64").start()) {
            assertThat(server.query(
                                    "SELECT concat_ws(' ', current_setting('wal_segment_size'), current_setting('min_wal_size'),"
                                            + " current_setting('default_text_search_config'))")
                            .getString(0, 0))
                    .isEqualTo("64MB 320MB pg_catalog.english");
        }
    }

    /** With 1 MB the copy fails, and with just its size the first start. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @Tag("host")
    void aFullScratchDiskIsNamed(boolean copyFits) throws IOException {
        assumeRoot();
        Installation installation = Installation.at(postgres().spec().binaries());
        Path small = openFolder();
        try (Journal journal = Journal.open()) {
            Path base = Snapshots.inHome(journal).base(installation, List.of());
            Command.of(
                            "mount",
                            "-t",
                            "tmpfs",
                            "-o",
                            "size=" + (copyFits ? DirectoryCache.bytes(base) : Units.MB),
                            "none",
                            small)
                    .attempt()
                    .orFail("mount a small file system");
            try (Cluster cluster = Cluster.create(journal, installation, small)) {
                assertThatThrownBy(() -> {
                            cluster.restore(base);
                            Command.of(
                                            "dd",
                                            "if=/dev/zero",
                                            "of=" + cluster.folder().resolve("filler"))
                                    .attempt();
                            cluster.start(Map.of(), Affinity.ANYWHERE);
                        })
                        .hasMessageContainingAll(small + " is full", "BENCHBOOK_SCRATCH");
            } finally {
                Command.of("umount", small).attempt().orFail("unmount");
            }
        } finally {
            Files.delete(small);
        }
    }
}
