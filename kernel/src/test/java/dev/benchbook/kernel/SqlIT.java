package dev.benchbook.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class SqlIT extends SharedKernel {
    @BeforeAll
    static void startAServer() {
        kernel.value("var db = Postgres.find().start();");
    }

    @AfterAll
    static void stopIt() {
        kernel.value("db.close();");
    }

    private static Kernel.Outcome sql(String body) {
        return kernel.run("%%sql --on db --into rows\n" + body);
    }

    private static String single(String query) {
        return sql(query).result("text/plain").lines().toList().getLast().strip();
    }

    @Test
    void settingsTemporaryTablesAndTransactionsLast() {
        assertThat(
                        sql("SET work_mem = '77MB'; CREATE TEMP TABLE kept (n int); INSERT INTO kept VALUES (1), (2)")
                                .stream("stdout"))
                .isEqualTo("2 rows affected\n");
        assertThat(single("SHOW work_mem")).isEqualTo("77MB");
        assertThat(sql("BEGIN").stream("stdout")).contains("A transaction is open");
        assertThat(sql("DELETE FROM kept").stream("stdout")).contains("2 rows affected", "A transaction is open");
        assertThat(sql("ROLLBACK").stream("stdout")).isEmpty();
        assertThat(single("SELECT count(*) FROM kept")).isEqualTo("2");
    }

    @Test
    void eachStatementStandsAloneAndAnErrorNamesItsLine() {
        Kernel.Outcome outcome = sql(
                "CREATE TABLE a AS SELECT ';' AS s; VACUUM a;\nSELECT 'first';\nSELECT '😀',\n  nothing FROM a;\nDROP TABLE a");
        assertThat(outcome.traceback()).startsWith("line 5: ERROR: column \"nothing\" does not exist");
        assertThat(outcome.all("display_data")).singleElement().asString().contains("first");
        assertThat(single("TABLE a")).isEqualTo(";");
        assertThat(sql("\\d a").traceback()).contains("belong to psql");
        assertThat(single("SELECT '{\"k\": 1}'::jsonb ? 'k'")).isEqualTo("true");
    }

    @Test
    void aFailedTransactionIsShownAndItsCommitIsNotTakenForOne() {
        assertThat(sql("BEGIN; SELECT 1 / 0").stream("stderr")).contains("has failed");
        assertThat(sql("-- done\nCOMMIT").stream("stderr")).contains("rolled back");
    }

    @Test
    void noticesArriveWhileTheStatementRunsAndAnInterruptKeepsTheSession() throws InterruptedException {
        sql("SET application_name = 'still me'");
        assertThat(kernel.interrupted("%%sql --on db\nDO $$ BEGIN RAISE NOTICE 'ready'; PERFORM pg_sleep(600); END $$")
                        .status())
                .isEqualTo("error");
        assertThat(single("SHOW application_name")).isEqualTo("still me");
        assertThat(sql("COMMIT").stream("stderr")).contains("WARNING: there is no transaction in progress");
    }

    @Test
    void aLostConnectionIsSaidAndReplaced() {
        assertThat(sql("SELECT pg_terminate_backend(pg_backend_pid())").stream("stderr"))
                .contains("The connection is lost");
        assertThat(single("SELECT 42")).isEqualTo("42");
    }

    @Test
    void datesAndTimesAreTyped() {
        sql(
                "SET timezone = 'Asia/Kolkata'; SELECT date '2024-02-29', time '23:59:01.5', timestamp '2024-02-29 01:02:03',"
                        + " timestamptz '2024-02-29 12:00+00', 'infinity'::date AS never, NULL::date AS unknown");
        assertThat(kernel.value("rows.types()"))
                .isEqualTo("[LOCAL_DATE, LOCAL_TIME, LOCAL_DATE_TIME, INSTANT, STRING, LOCAL_DATE]");
        assertThat(kernel.value("rows.columns().stream().map(column -> column.get(0)).toList()"))
                .isEqualTo("[2024-02-29, 23:59:01.500, 2024-02-29T01:02:03, 2024-02-29T12:00:00Z, infinity, null]");
    }

    @Test
    void valuesAreShownAsTheServerHasThem() {
        assertThat(single("SELECT 12345678901234567890.12, (-2147483648)::int"))
                .isEqualTo("12345678901234567890.12  -2147483648");
        kernel.run("%%sql --into least\nSELECT (-2147483648)::int");
        assertThat(kernel.value("least.getString(0, 0)")).isEqualTo("-2147483648");
    }

    @Test
    void aPlanKeepsItsIndentationAndItsLength() {
        String query = "SELECT count(*) FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace";
        assertThat(sql("EXPLAIN " + query).result("text/plain"))
                .startsWith("Aggregate")
                .contains("\n  ->  ", "\n        ->  ");
        assertThat(sql("EXPLAIN (FORMAT JSON) " + query).result("text/plain"))
                .hasSizeGreaterThan(1000)
                .endsWith("]");
    }

    @Test
    void pgbenchTakesAPostedCommandLine() {
        Kernel.Outcome outcome = kernel.run(
                "%%pgbench --into trials --rounds 1 -n -Mprepared -c2 -j 2 -t 50 -P 1 -D parts=3 --define='word=a b' --partitions=3 postgres\n"
                        + "SELECT 1 / (count(*) = :parts AND :word = 'a b')::int FROM pg_inherits WHERE inhparent = 'pgbench_accounts'::regclass;");
        assertThat(outcome.stream("stderr")).contains("throw-away server");
        assertThat(kernel.value("trials.getString(0, \"status\")"))
                .as(outcome.published().toString())
                .isEqualTo("complete");
        assertThat(kernel.run("%%pgbench -S\nSELECT 1").traceback()).contains("Keep one");
        assertThat(kernel.run("%%pgbench -b s").traceback()).contains("does not name one script");
    }
}
