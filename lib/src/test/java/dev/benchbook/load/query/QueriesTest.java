package dev.benchbook.load.query;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.treatment.Setting;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Queries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class QueriesTest extends LeakCheckingFixture {
    private static final String TABLE =
            "CREATE TABLE t AS SELECT i AS id, md5(i::text) AS v FROM generate_series(1, 100000) AS i; CREATE INDEX ON t (id);";

    private static Experiment of(String name) {
        return brief(Experiment.of(name, postgres())).warmup(Duration.ZERO);
    }

    private static double executions(Results results, String query) {
        return results.figures("A, query=" + query, "executions")[0];
    }

    @Test
    void eachQueryHasItsRatioAndTheSuiteTheirGeometricMean() {
        Queries sleeps = Queries.of("long", "SELECT pg_sleep(:t * :t / 10.0)").and("same", "SELECT pg_sleep(0.2)");
        Results results = of("sleeps")
                .baseline("A", sleeps.param("t", 1))
                .variant("B", sleeps.param("t", 2))
                .slices(ofMillis(20))
                .run();
        assertThat(results.method()).contains("alternating runs", "waiting off the CPU");
        double first = results.compare("B, query=long").ratio();
        assertThat(results.figures("A, query=long", "time")[0]).isGreaterThanOrEqualTo(0.1);
        assertThat(results.figures("B, query=long", "time")[0]).isGreaterThanOrEqualTo(0.4);
        assertThat(results.compare("B").ratio())
                .isCloseTo(Math.sqrt(first * results.compare("query=same, B").ratio()), withinPercentage(1e-6));
        assertThat(results.queries().stringColumn("query").asList()).containsExactly("long", "same", "geometric mean");
        assertThat(results.toText()).containsPattern("\ngeometric mean +\\+\\d+");
    }

    @Test
    void aSettingThatTheSessionHasChangedFailsItsTrial() {
        Results results = of("overridden")
                .everywhere(Setting.of("work_mem", "64MB"))
                .baseline(
                        "function",
                        Queries.of("q", "SELECT lower_it()")
                                .setup(
                                        "CREATE FUNCTION lower_it() RETURNS text RETURN set_config('work_' || 'mem', '1MB', false)"))
                .variant(
                        "clause",
                        Queries.of("q", "SELECT own()")
                                .setup("CREATE FUNCTION own() RETURNS int SET work_mem = '1MB' RETURN 1"))
                .variant(
                        "comment",
                        Queries.of("q", "BEGIN; /* it's /* nested */ */ SET LOCAL work_mem = '1MB'; SELECT 1; COMMIT"))
                .run();
        assertThat(results.table().stringColumn("status").asList()).containsExactly("failed", "failed", "failed");
        assertThat(found(results, "function, query=q", "work_mem")).contains("that the script sets it");
    }

    @Test
    void aColdQueryKeepsItsSessionOrIsRefused() {
        Queries cold =
                Queries.of("q", "EXECUTE mine").setup("CREATE ROLE tenant").cold();
        Results results = of("session")
                .baseline(
                        "kept",
                        cold.before(
                                "LOAD 'auto_explain'; SET app.tenant = 7; SET ROLE tenant; PREPARE mine AS SELECT 1 WHERE current_user = 'tenant' AND current_setting('app.tenant') = '7' AND current_setting('auto_explain.log_analyze') = 'off'"))
                .variant("lost", cold.before("CREATE TEMP TABLE few (n int); PREPARE mine AS TABLE few"))
                .run();
        assertThat(results.figures("kept, query=q", "rows"))
                .as(results.toString())
                .containsExactly(1);
        assertThat(results.compare("lost, query=q").toString()).contains("the temporary table few");
    }

    @Test
    void anotherPlanAndAnotherAnswerAreSaid() {
        Queries suite = Queries.of("any", "SELECT id FROM t WHERE id < 4 -- in any order")
                .and("first", "SET jit = off; SELECT current_setting('enable_indexscan'), count(*) FROM t")
                .and("typo", "SELECT 1;\nSELECT nope FROM t")
                .setup(TABLE);
        Results results = of("plans")
                .workload(suite)
                .baseline("A")
                .variant("<B>", Setting.of("enable_indexscan", "off"))
                .slices(ofMillis(20))
                .run();
        assertThat(results.method()).contains("by freezing");
        assertThat(results.plan("A, query=any"))
                .startsWith("Index Only Scan using t_id_idx on t\n  Index Cond: (id < 4)");
        assertThat(results.plan("A, query=first")).contains("Aggregate");
        assertThat(results.compare("<B>, query=any").toString())
                .contains("different plan")
                .doesNotContain("answer");
        assertThat(results.plans().toString()).contains("query=any: the plan changes", "  * Bitmap Heap Scan on t");
        assertThat(results.plans().render().getFirst().data().get("text/html")).contains("&lt;B&gt;", "id &lt; 4");
        assertThat(results.compare("<B>").toString()).contains("2 queries", "different answer", "queries left out");
        assertThat(results.compare("<B>, query=typo").toString())
                .contains("was not run", "line 2: ERROR:  column \"nope\" does not exist");
    }

    @Test
    void theOrderOfRowsCountsOnlyIfItIsAskedFor() {
        Results results = of("order")
                .baseline(
                        "A", Queries.of("ordered", "VALUES (1), (2) ORDER BY 1").and("free", "VALUES (1), (2)"))
                .variant("B", Queries.of("free", "VALUES (2), (1)").and("ordered", "VALUES (1), (2) ORDER BY 1 DESC"))
                .measure(ofMillis(20))
                .run();
        assertThat(results.compare("B, query=ordered").toString()).contains("different order");
        assertThat(results.figures("B, query=free", "rows")).containsExactly(2);
        assertThat(results.compare("B, query=free").toString()).doesNotContainPattern("different(?! noise)");
    }

    @Test
    void whatChangesItsDataIsRepeatedOnlyIfBeforeBringsThatBack() throws IOException {
        Path rows = Files.writeString(folder.resolve("rows.csv"), "1\n2\n3\n");
        Queries suite = Queries.of("index", "CREATE INDEX i ON t (v)")
                .and(
                        "vacuum",
                        "DO $$ BEGIN ASSERT pg_relation_size('t') > 0; END $$; VACUUM t; SELECT pg_relation_size('t') WHERE pg_relation_size('t') = 0")
                .before("vacuum", "DELETE FROM t")
                .and("in", "\\copy u from '" + rows + "'")
                .before("in", "TRUNCATE u")
                .and("out", "COPY (SELECT id FROM t WHERE id <= 70000) TO STDOUT")
                .setup(TABLE + "CREATE TABLE u (n int)");
        Results results =
                of("once").workload(suite).baseline("A").measure(ofSeconds(1)).run();
        assertThat(results.table().doubleColumn("rows").asList()).containsExactlyInAnyOrder(0.0, 1.0, 3.0, 70000.0);
        assertThat(List.of(executions(results, "index"), executions(results, "vacuum")))
                .containsOnly(1.0);
        assertThat(List.of(executions(results, "in"), executions(results, "out")))
                .allMatch(count -> count > 1);
        assertThat(results.plan("A, query=out")).contains("Scan");
        assertThat(found(results, "A, query=vacuum", "autovacuum")).containsOnly("off");
    }

    @Test
    void aColdQueryReadsItsDataFromTheDiskAndKeepsItsSettings() {
        Queries scan = Queries.of("scan", "SELECT count(v) FROM t HAVING current_setting('work_mem') = '5MB'")
                .before("SET work_mem = '5MB'; SELECT count(v) FROM t")
                .setup(TABLE);
        Results results = of("cold").workload(scan).sweep("cold", false, true).run();
        assertThat(found(results, "cold=true, query=scan", "page cache"))
                .singleElement()
                .asString()
                .matches("none of \\d.* MB");
        assertThat(found(results, "cold=true, query=scan", "shared buffers"))
                .containsExactly("restarted, and no block read since");
        assertThat(results.figures("cold=true", "buffer_hits")[0]).isLessThan(50);
        assertThat(results.figures("cold=false", "buffer_hits")[0]).isGreaterThan(95);
        assertThat(results.table().doubleColumn("rows").asList()).containsOnly(1.0);
    }

    @Test
    void aSweptVariableStaysTextAndReachesTheSetUp() {
        Results results = of("swept")
                .workload(Queries.of("q", "SELECT * FROM s WHERE note = :'note'")
                        .param("note", "it's; \\! `x`")
                        .setup("CREATE TABLE s AS SELECT :'note' AS note FROM generate_series(1, :n)"))
                .sweep("n", 2, 5)
                .measure(ofMillis(20))
                .run();
        assertThat(results.figures("n=2", "rows")).containsExactly(2);
        assertThat(results.figures("n=5", "rows")).containsExactly(5);
    }

    @Test
    void mistakesNameTheirRemedy() {
        Queries one = Queries.of("q", "SELECT pg_sleep(600)");
        assertThat(of("endless")
                        .workload(one)
                        .baseline("A")
                        .timeout(ofSeconds(1))
                        .run()
                        .toString())
                .contains("did not end within 1 s", "timeout(...)");
        assertThatThrownBy(() -> of("x").workload(one).sweep("m", 1, 2).plan())
                .hasMessageContaining("no parameter \"m\"");
        assertThatThrownBy(() -> one.and("q", "SELECT 2")).hasMessageContaining("same name");
        assertThatThrownBy(() -> one.before("a").before("b")).hasMessageContaining("before(name, sql)");
        assertThatThrownBy(() -> of("x").baseline("A", one)
                        .variant("B", Queries.of("r", "SELECT 2").and("s", "SELECT 3"))
                        .plan())
                .hasMessageContaining("Give them the same names");
        assertThatThrownBy(() -> of("x").baseline("A", one)
                        .variant("B", Jdbc.selectOnly())
                        .plan())
                .hasMessageContaining("only with Queries");
    }

    @Test
    void aFirstExecutionIsNeverComparedWithRepeatedOnes() {
        Results results = of("alike")
                .baseline(
                        "A",
                        Queries.of("q", "SELECT 1 FROM t WHERE id = 7")
                                .setup(TABLE)
                                .before("SELECT 1"))
                .variant(
                        "B",
                        Queries.of("q", "DELETE FROM t WHERE id = 7 RETURNING 1")
                                .setup(TABLE))
                .run();

        assertThat(results.table().doubleColumn("executions").asList()).containsExactly(1.0, 1.0);
        assertThat(results.method()).contains("each gets one execution");
        assertThat(results.differences().toString()).doesNotContain("autovacuum");
    }

    @Test
    void aFolderIsASuiteWithoutItsSetUpOrWhatOnlyOneSideHas() throws IOException {
        Path sql = Files.createDirectory(folder.resolve("sql"));
        Files.writeString(sql.resolve("q10.SQL"), "\uFEFFSELECT n FROM t;\r\n");
        Files.writeString(Files.createDirectory(sql.resolve("q2")).resolve("a.sql"), "SELECT n + 1 FROM t");
        Files.writeString(sql.resolve("._q2.sql"), "\0");
        Files.writeString(sql.resolve("README"), "not SQL");
        Queries suite = Queries.in(sql.resolve("."))
                .and("schema", "CREATE TABLE t AS SELECT 1 n")
                .setup(Files.writeString(sql.resolve("schema.sql"), "CREATE TABLE t AS SELECT 1 n"));
        Results results = brief(Experiment.of("folder", postgres()))
                .measure(Duration.ofMillis(20))
                .baseline("A", suite)
                .variant("B", suite.and("extra", "SELECT 1"))
                .run();

        assertThat(results.queries().stringColumn("query").asList()).containsExactly("q2/a", "q10", "geometric mean");
        assertThat(statuses(results).values()).containsOnly("complete");
        assertThat(results.warnings()).anyMatch(warning -> warning.contains("in no mean: extra (in B)"));
        assertThatThrownBy(() -> Queries.in(Files.createDirectory(folder.resolve("empty"))))
                .hasMessageContaining("holds no .sql file");
        assertThatThrownBy(() -> suite.filter("q3")).hasMessageContaining("There are: q2/a, q10");
    }
}
