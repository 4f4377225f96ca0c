package dev.benchbook.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.host.Directories;
import dev.benchbook.host.Journal;
import dev.benchbook.model.workload.Transport;
import dev.benchbook.process.Affinity;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Pgbench;
import dev.benchbook.workload.Program;
import dev.benchbook.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Datasets from files, with dumps that the real pg_dump makes. */
@Tag("server")
class OwnDataTest extends LeakCheckingFixture {
    private static final String SCHEMA = """
            CREATE ROLE clerk;
            CREATE TABLE "Größe" (id int PRIMARY KEY, note text);
            INSERT INTO "Größe" VALUES (1, 'ALTER TABLE x OWNER TO y;'), (2, 'é');
            CREATE TABLE lines AS SELECT E'it''s\\nALTER TABLE x OWNER TO y;\\n' AS line;
            ALTER TABLE "Größe" OWNER TO clerk;
            GRANT SELECT ON lines TO clerk;
            CREATE POLICY own ON lines TO clerk USING (true);
            COMMENT ON POLICY own ON lines IS 'x';
            CREATE DATABASE towns TEMPLATE template0 LOCALE 'C.UTF-8';
            ALTER DATABASE towns SET work_mem = '48MB';
            ALTER DATABASE towns SET default_transaction_read_only = on;
            """;

    @TempDir
    static Path dumps;

    @BeforeAll
    static void dump() {
        postgres();
        Installation installation = Installation.at(null);
        try (Journal journal = Journal.open();
                Cluster cluster = Cluster.create(journal, installation, Directories.scratch())) {
            cluster.restore(Snapshots.inHome(journal).base(installation, List.of()));
            cluster.start(Map.of(), Affinity.ANYWHERE);
            cluster.runScript(SCHEMA, 1, "make the tables");
            Map.of(
                            "plain",
                            "-Fp",
                            "custom",
                            "-Fc",
                            "directory",
                            "-Fd",
                            "tar",
                            "-Ft",
                            "gzipped",
                            "-Z1",
                            "create",
                            "-cC",
                            "inserts",
                            "--inserts")
                    .forEach((name, option) -> cluster.run(
                            cluster.client(installation.program("pg_dump"), Transport.UNIX)
                                    .with(option, "-f", dumps.resolve(name)),
                            "dump"));
            Map.of("towns", "-Fc", "towns.sql", "-C", "public", "-npublic")
                    .forEach((name, option) -> cluster.run(
                            cluster.client(installation.program("pg_dump"), Transport.UNIX)
                                    .with(
                                            option,
                                            "-f",
                                            dumps.resolve(name),
                                            name.equals("public") ? "postgres" : "towns"),
                            "dump"));
        }
    }

    private static String first(Workload workload, String query) {
        try (Server server = postgres().start(workload)) {
            return server.query(query).getString(0, 0);
        }
    }

    private static Path relative(Path file) {
        return Path.of("").toAbsolutePath().relativize(file);
    }

    @ParameterizedTest
    @ValueSource(strings = {"plain", "custom", "directory", "tar", "gzipped", "create", "inserts", "public", "utf-16"})
    void aDumpLoadsWithoutItsRolesAndKeepsItsRows(String name) throws IOException {
        Files.writeString(
                dumps.resolve("utf-16"),
                Files.readString(dumps.resolve("plain")).replace("\n", "\r\n"),
                UTF_16);
        assertThat(first(
                        Jdbc.script("SELECT 1")
                                .setup(dumps.resolve(name))
                                .setup("INSERT INTO \"Größe\" VALUES (3, 'later')"),
                        "SELECT string_agg(note, '|' ORDER BY id) || min(line) FROM \"Größe\", lines"))
                .isEqualTo("ALTER TABLE x OWNER TO y;|é|laterit's\nALTER TABLE x OWNER TO y;\n");
    }

    @ParameterizedTest
    @CsvSource({"plain, ends before its last line", "custom, pg_restore: error"})
    void aDumpThatWasCutShortIsRefused(String name, String message) throws IOException {
        String whole = Files.readString(dumps.resolve(name), ISO_8859_1);
        Path cut = Files.writeString(
                folder.resolve(name),
                whole.substring(0, name.equals("plain") ? whole.indexOf("2\t") : whole.length() - 30),
                ISO_8859_1);
        assertThatThrownBy(() -> first(Pgbench.script("SELECT 1").setup(cut), "SELECT 1"))
                .hasMessageContaining(message);
    }

    @Test
    void aScriptFindsFilesFromTheNotebookAndFromItselfAndIsBuiltAgainWhenTheyChange() throws IOException {
        Path rows = Files.writeString(folder.resolve("rows.csv"), "1\n2\n");
        Files.writeString(folder.resolve("table.sql"), "CREATE TABLE t (n int);");
        Path script = Files.writeString(
                folder.resolve("load.sql"),
                "\ufeff\\ir table.sql\r\n\\copy t from '" + relative(rows)
                        + "' csv\r\nINSERT INTO t VALUES (:scale * 100)");
        Workload load = Jdbc.script("SELECT 1").setup(relative(script)).scale(3);
        assertThat(first(load, "SELECT sum(n) FROM t")).isEqualTo("303");
        Files.writeString(rows, "10\n");
        assertThat(first(load, "SELECT sum(n) FROM t")).isEqualTo("310");
    }

    @Test
    void theServerReadsARelativePathFromTheNotebooksFolder() throws IOException {
        Files.writeString(Path.of("target/own-rows.csv"), "4\n5\n");
        assertThat(first(
                        Program.of("true").setup("CREATE TABLE t (n int); COPY t FROM 'target/own-rows.csv'"),
                        "SELECT sum(n) FROM t"))
                .isEqualTo("9");
    }

    @ParameterizedTest
    @ValueSource(strings = {"towns", "towns.sql"})
    void aDumpedDatabaseKeepsItsLocaleAndItsSettings(String name) {
        assertThat(first(
                        Jdbc.script("SELECT 1").setup(dumps.resolve(name)),
                        "SELECT upper('é') || current_setting('work_mem')"))
                .isEqualTo("É48MB");
    }

    @Test
    void setUpsChainInOrderInTheirOwnEncodingAndAreCommitted() throws IOException {
        Path latin = Files.writeString(
                folder.resolve("latin.sql"),
                "SET client_encoding = 'LATIN1';\nBEGIN;\nUPDATE t SET v = v || 'é';",
                ISO_8859_1);
        Path plain = Files.writeString(folder.resolve("plain.sql"), "UPDATE t SET v = v || 'ü';");
        assertThat(first(
                        Jdbc.script("SELECT 1")
                                .setup("CREATE TABLE t AS SELECT 'a' AS v")
                                .setup(latin)
                                .setup("UPDATE t SET v = v || 'b'")
                                .setup(plain),
                        "TABLE t"))
                .isEqualTo("aébü");
    }

    @Test
    void aConfigurationGetsWhatAlterSystemHadSetAndStartsWithoutItsLocale() throws IOException {
        Path file = Files.writeString(folder.resolve("postgresql.conf"), "work_mem = 2MB\nlc_time = 'xx_XX.UTF-8'\n");
        Files.writeString(folder.resolve("postgresql.auto.conf"), "work_mem = '3MB'\n");
        try (Server server = postgres().conf(file).start()) {
            assertThat(server.query("SHOW work_mem").getString(0, 0)).isEqualTo("3MB");
        }
    }

    @Test
    void mistakesNameTheirRemedy() throws IOException {
        Jdbc load = Jdbc.script("SELECT 1");
        assertThatThrownBy(() -> load.setup("shop.sql")).hasMessageContaining("setup(Path.of(\"shop.sql\"))");
        assertThatThrownBy(() -> load.setup(Path.of("shop.sql"))).hasMessageContaining("Cannot read shop.sql");
        assertThatThrownBy(() -> first(load.setup(folder), "")).hasMessageContaining("is a folder");
        Path wrong = Files.writeString(folder.resolve("wrong.sql"), "SELECT 1;\nSELEC 2;");
        assertThatThrownBy(() -> first(load.setup(wrong), "")).hasMessageContainingAll("wrong.sql", ":2: ERROR");
        Path branches = Files.writeString(
                folder.resolve("b.sql"),
                "-- PostgreSQL database dump\nCREATE TABLE pgbench_branches AS VALUES (1), (2);\n-- PostgreSQL database dump complete\n");
        assertThatThrownBy(() -> first(Jdbc.selectOnly().setup(branches), "")).hasMessageContaining("Say scale(2)");
    }

    @Test
    void aSetUpCanUseAPreloadedLibrary() {
        Workload load = Jdbc.script("SELECT 1")
                .setup(
                        "CREATE EXTENSION pg_stat_statements; CREATE TABLE t AS SELECT dealloc FROM pg_stat_statements_info");
        try (Server server =
                postgres().set("shared_preload_libraries", "pg_stat_statements").start(load)) {
            assertThat(server.query("SELECT dealloc FROM t").getString(0, 0)).isEqualTo("0");
        }
    }
}
