package dev.benchbook.experiment;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.analysis.Verdict;
import dev.benchbook.postgres.Installation;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.postgres.Server;
import dev.benchbook.treatment.Build;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.treatment.Setting;
import dev.benchbook.treatment.SharedMemory;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Pgbench;
import dev.benchbook.workload.Program;
import dev.benchbook.workload.Queries;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("server")
class EvidenceTest extends LeakCheckingFixture {
    private static String failsUnless(String condition) {
        return "SELECT 1 / (" + condition + ")::int";
    }

    @Test
    void theResultShowsWhatTheBaselineHadInstead() {
        Results results = brief("instead")
                .workload(Jdbc.script("SELECT 1"))
                .baseline("A")
                .variant("B", Setting.of("Enable_Sort", "off"))
                .warmup(Duration.ZERO)
                .measure(ofMillis(50))
                .run();
        assertThat(results.toMarkdown()).containsPattern("A +\\| enable\\W?_sort +\\| left as it is +\\| on");
    }

    @Test
    void aSettingCountsOnlyWithItsValueInTheSessionOfTheLoad() {
        Results results = brief("values")
                .workload(Jdbc.script("SELECT 1"))
                .baseline(
                        "respelt",
                        Jdbc.script(failsUnless(
                                "current_setting('timezone') = 'Asia/Tokyo' AND '01/02/2024'::date = '2024-02-01'")),
                        Setting.of("timezone", "asia/tokyo"),
                        Setting.of("datestyle", "iso,dmy"),
                        Setting.of("work_mem", "1.5GB"),
                        Setting.of("temp_buffers", "10MB"),
                        Setting.of("wal_buffers", -1),
                        Setting.of("enable_sort", "no"),
                        Setting.of("log_file_mode", "0640"),
                        Setting.of("vacuum_cost_delay", "500us"),
                        Setting.of("lock_timeout", "2min"),
                        Setting.of("wal_compression", "on"),
                        Setting.of("random_page_cost", "1.1"))
                .variant("ignored", Setting.of("transaction_isolation", "serializable"))
                .variant("raised", Setting.of("wal_buffers", "16kB"))
                .variant(
                        "reset",
                        Jdbc.script("SELECT set_config(lower('WORK_MEM'), '1MB', false)"),
                        Setting.of("work_mem", "9MB"))
                .variant(
                        "for a while",
                        Jdbc.script("BEGIN; SET LOCAL work_mem = '1MB'; END"),
                        Setting.of("work_mem", "9MB"))
                .variant("reset by pgbench", Pgbench.script("SET work_mem = '1MB'"), Setting.of("work_mem", "9MB"))
                .variant("German", Setting.of("datestyle", "German"))
                .variant(
                        "German by pgbench",
                        Pgbench.script(failsUnless("'2024-02-01'::date::text = '01.02.2024'"))
                                .transactions(1),
                        Setting.of("datestyle", "German"))
                .variant("idle", Setting.of("fsync", "off"), Setting.of("commit_delay", 100))
                .warmup(Duration.ZERO)
                .measure(ofMillis(50))
                .run();
        assertThat(statuses(results))
                .as(results.toString())
                .isEqualTo(Map.of(
                        "respelt",
                        "complete",
                        "ignored",
                        "failed",
                        "raised",
                        "failed",
                        "reset",
                        "failed",
                        "for a while",
                        "failed",
                        "reset by pgbench",
                        "failed",
                        "German by pgbench",
                        "complete",
                        "idle",
                        "complete"));
        assertThat(found(results, "raised", "wal_buffers")).containsExactly("32kB, to which the server changed it");
        assertThat(found(results, "reset", "work_mem")).containsExactly("9MB", "1MB, set by session");
        assertThat(results.compare("ignored").verdict()).isEqualTo(Verdict.NOT_RUN);
        assertThat(results.compare("ignored").toString()).contains("has no result", "default_transaction_isolation");
        assertThat(results.compare("German").toString()).contains("was not run", "Pgbench");
        assertThat(results.compare("idle").warnings())
                .anyMatch(text -> text.contains("commit_delay has no effect while fsync is off"));
    }

    @Test
    void jitIsProvedOnlyWhereTheServerHasOne() {
        List<String> builds = Stream.concat(
                        Stream.of(Installation.at(postgres().spec().binaries())
                                .program("")
                                .toString()),
                        packagedPostgres().stream())
                .toList();
        for (String bin : builds) {
            boolean available;
            try (Server server = Postgres.at(bin).set("jit", "on").start()) {
                available = server.query("SELECT pg_jit_available()")
                        .booleanColumn(0)
                        .get(0);
            }
            Results results = brief("jit")
                    .workload(Jdbc.script("SELECT 1"))
                    .everywhere(Build.at(bin))
                    .baseline("off", Setting.of("jit", "off"))
                    .variant("on", Setting.of("jit", "on"))
                    .run();
            assertThat(statuses(results)).isEqualTo(Map.of("off", "complete", "on", available ? "complete" : "failed"));
            assertThat(results.differences().isEmpty()).isTrue();
            assertThat(results.warnings().stream().anyMatch(text -> text.startsWith("off: This build has no JIT")))
                    .isEqualTo(!available);
        }
    }

    @Test
    void whatDiffersUnaskedIsShownWithTheComparison() {
        String[] builds =
                requireNonNullElse(System.getenv("BENCHBOOK_TEST_SERVERS"), "").split(":");
        assumeTrue(builds.length == 2, "BENCHBOOK_TEST_SERVERS is not set: install/benchbook test provides 15 and 18");
        Results results = brief(Experiment.of("unasked", Postgres.at(builds[1]).set("shared_buffers", "32MB")))
                .workload(Jdbc.script("SELECT 1"))
                .baseline("18")
                .variant("15", Build.at(builds[0]))
                .variant("buffers", Setting.of("shared_buffers", "64MB"))
                .variant("as asked", Setting.of("default_transaction_isolation", "serializable"), HugePages.off())
                .run();
        assertThat(results.compare("15").warnings()).anyMatch(text -> text.contains("data_checksums (off against on)"));
        assertThat(results.compare("15").toString()).contains("other settings differ too");
        assertThat(results.differences().stream()
                        .filter(row -> !row.getString("variant").equals("15"))
                        .map(row -> row.getString("variant") + " " + row.getString("setting")))
                .as("the server derives these from shared_buffers")
                .containsExactly("buffers io_max_concurrency", "buffers wal_buffers");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT writer (1)               | whole
            REFRESH MATERIALIZED VIEW v     | whole
            SELECT count(*) AS update FROM t | slices
            """)
    void writesAreObservedAndNotGuessedFromTheText(String script, String method) {
        Results results = brief("writes")
                .workload(Jdbc.script(script).setup("""
                        CREATE UNLOGGED TABLE t (n int); CREATE MATERIALIZED VIEW v AS SELECT 1;
                        CREATE FUNCTION writer(int) RETURNS void LANGUAGE sql AS 'INSERT INTO t VALUES ($1)'"""))
                .everywhere(Setting.of("fsync", "off"))
                .baseline("A")
                .variant("B", Setting.of("wal_compression", "on"))
                .slices(ofMillis(100))
                .run();
        assertThat(results.table().stringColumn("method").asList()).containsExactly(method, method);
        assertThat(results.method().contains("the load writes")).isEqualTo(method.equals("whole"));
    }

    /** The statement fails in a backend that has not mapped the 15 MB of data, none of which it reads. */
    @Test
    void everyClientsBackendsHaveTheBuffersInTheirPageTablesFromTheStart() {
        String kilobytes = "CAST(substring(pg_read_file('/proc/self/status') FROM 'RssShmem[^0-9]*([0-9]+)') AS int)";
        String mapped = "SELECT 1 / CAST(" + kilobytes + " > 14000 AS int)";
        String data = " WHERE EXISTS (SELECT FROM pgbench_branches)";
        Experiment experiment = brief("premapped")
                .warmup(Duration.ZERO)
                .everywhere(Setting.of("session_preload_libraries", "auto_explain"), HugePages.off());

        Results loads = experiment
                .baseline(
                        "pgbench",
                        Pgbench.script(mapped + data + ";\nSHOW auto_explain.log_format")
                                .clients(2))
                .variant("counted", Pgbench.script(mapped + data).transactions(3))
                .variant("JDBC", Jdbc.script(mapped + data).clients(2), SharedMemory.premapped())
                .variant("reconnecting", Pgbench.script(mapped + data).reconnect())
                .run();
        Results query = experiment
                .baseline("A", Queries.of("q", "SELECT 1" + data + " AND " + kilobytes + " > 14000"))
                .run();

        assertThat(statuses(loads))
                .isEqualTo(Map.of(
                        "pgbench", "complete", "counted", "complete", "JDBC", "complete", "reconnecting", "failed"));
        assertThat(query.figures("A, query=q", "rows")).containsExactly(1);
    }

    /** The metric is the kilobytes of shared memory that the session's backend has mapped. While the tool idles, only Benchbook's session ages. */
    @Test
    void aToolWithItsOwnClockGetsMappedBuffersIfItsSessionsLast() {
        Program tool = Program.of(
                        "sh",
                        "-c",
                        "sleep {idle}; psql -Atc \"$0\"",
                        "SELECT substring(pg_read_file('/proc/self/status') FROM 'RssShmem[^0-9]*[0-9]+'), pg_sleep({t})")
                .prepare("pgbench -i -q")
                .metric("mapped", "kB", "RssShmem\\D*(\\d+)");
        Results results = brief("premapped-tool")
                .baseline("lasting", tool.param("idle", 0).param("t", 0.8))
                .variant("brief", tool.param("idle", 1.2).param("t", 0))
                .run();

        assertThat(results.figures("lasting", "mapped")[0]).isGreaterThan(14000);
        assertThat(results.figures("brief", "mapped")[0]).isLessThan(10000);
    }
}
