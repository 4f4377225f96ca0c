package dev.benchbook.formats;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.display.CsvWriter;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tech.tablesaw.api.Table;

class RunsTest {
    private static final String NEW = """
    pgbench (17.2)
    progress: 5.0 s, 700.0 tps, lat 5.000 ms stddev 1.000, 0 failed
    transaction type: multiple scripts
    scaling factor: 7
    number of clients: 4
    number of transactions actually processed: 7100
    number of failed transactions: 12 (0.169%)
    latency average = 5.600 ms
    tps = 710.250000 (without initial connection time)
    SQL script 1: cart.sql
     - weight: 3 (targets 75.0% of total)
     - 5300 transactions (74.6% of total, tps = 530.100000)
     - latency average = 4.200 ms
     - statement latencies in milliseconds and failures:
             0.250          12  UPDATE cart SET n = 1;
    """;
    private static final String OLD = """
    number of transactions actually processed: 600/600
    tps = 41.500000 (including connections establishing)
    tps = 42.500000 (excluding connections establishing)
    """;
    private static final String CSV = "variant;tps;version\nbase;1510,5;17.10\npatch;1.620,25;17.2\n";

    @TempDir
    Path folder;

    @Test
    void runsAreFoundAmidProseAndQuoting() {
        Table runs = Runs.parse("Here are mine:\n" + NEW + "\nYou wrote:\n" + OLD.replaceAll("(?m)^", "> > ")
                + "and then tps = 43.5 (excluding connections establishing)\nThanks");
        assertThat(runs.doubleColumn("throughput").asList()).containsExactly(710.25, 42.5, 43.5);
        assertThat(runs.doubleColumn("with_connection").get(1)).isEqualTo(41.5);
        assertThat(runs.doubleColumn("failed").get(0)).isEqualTo(12);
        assertThat(runs.stringColumn("status").asList()).containsOnly("complete");
    }

    @Test
    void scriptsStatementsAndProgressAreTables() {
        assertThat(CsvWriter.write(Runs.parse(NEW, Runs.Part.SCRIPTS))).endsWith("1,cart.sql,3,5300,530.1,4.2,\n");
        assertThat(CsvWriter.write(Runs.parse(NEW, Runs.Part.STATEMENTS)))
                .endsWith("1,cart.sql,UPDATE cart SET n = 1;,0.25,12,\n");
        assertThat(CsvWriter.write(Runs.parse(NEW, Runs.Part.PROGRESS))).endsWith("1,5,700,5\n");
    }

    @Test
    void progressAloneIsPartialAndWeightedByLength() {
        Table runs = Runs.parse(
                "progress: 3.0 s, 100.0 tps\nprogress: 4.0 s, 500.0 tps\nprogress: 1.0 s, 7.0 tps\nprogress: 2.0 s, 9.0 tps");
        assertThat(runs.doubleColumn("throughput").asList()).containsExactly(200.0, 8.0);
        assertThat(runs.stringColumn("status").asList()).containsOnly("partial");
        assertThat(Runs.parse("progress: 300.0 s, 100.0 tps\nprogress: 301.0 s, 500.0 tps")
                        .doubleColumn("throughput")
                        .get(0))
                .as("an excerpt")
                .isEqualTo(300);
    }

    @Test
    void anAbortedRunIsNeverComplete() {
        String error = "pgbench: error: client 1 script 0 aborted in command 3 query 0: ERROR:  out of memory\n";
        String last = "pgbench: error: Run was aborted; the above results are incomplete.\n";
        for (String text : List.of(error + OLD, OLD + last, OLD + error + last, OLD.replace("600/", "450/"))) {
            assertThat(Runs.parse(NEW + "starting vacuum...end.\n" + text)
                            .stringColumn("status")
                            .asList())
                    .as(text)
                    .containsExactly("complete", "aborted");
        }
        assertThatThrownBy(() -> Runs.parse("pgbench (16.1)\n" + error))
                .hasMessageContaining("Line 2")
                .hasMessageContaining("out of memory");
    }

    /** In a prefix, # stands for the line's number, and words with | between them take turns. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "2025-03-04T10:15:#.1234567Z ",
                "[10:15:#] ",
                "#.250 ",
                "Mar  4 10:15:# db1 bash[77]: ",
                "2025-03-04 10:15:#,120 - INFO|ERROR - ",
                "[db-2.example.org] out|err: ",
                "bench-1  | ",
                "\033[36mjob\033[0m\tRun it\t10:15:#Z ",
                "#: ",
                "- ",
                "host7:"
            })
    void aPrefixBeforeEveryLineChangesNothing(String prefix) {
        String text = NEW + """
                pgbench (16.1)
                pgbench: error: client 1 script 0 aborted in command 3 query 0: ERROR:  out of memory
                transaction type: <builtin: select only>
                tps = 9.500000 (without initial connection time)
                pgbench: error: Run was aborted; the above results are incomplete.
                starting vacuum...end.
                """ + OLD.replace("600/", "450/") + """
                Vuser 1:Beginning rampup time of 1 minutes
                Vuser 2:FINISHED FAILED
                Vuser 1:TEST RESULT : System achieved 9100 NOPM from 21000 PostgreSQL TPM
                sysbench 1.0.20 (using system LuaJIT)
                [ 1s ] thds: 8 tps: 300.00 qps: 6000.00
                    transactions:                        3120   (311.75 per sec.)
                         avg:                                   25.50
                FATAL: out of memory
                """;
        List<String> lines = text.lines().toList();
        String prefixed = IntStream.range(0, lines.size())
                .mapToObj(i -> prefix.replace("#", "" + i).replaceAll("(\\w+)\\|(\\w+)", i % 3 == 0 ? "$2" : "$1")
                        + lines.get(i))
                .collect(joining("\n"));
        assertThat(Runs.parse(prefixed).stringColumn("status").asList())
                .containsExactly("complete", "aborted", "aborted", "aborted", "aborted");
        for (Runs.Part part : Runs.Part.values()) {
            assertThat(CsvWriter.write(Runs.parse(prefixed, part))).isEqualTo(CsvWriter.write(Runs.parse(text, part)));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "branch_misses, 1200, 900, INTEGER",
        "xact_commit, 12000000, 9000000, INTEGER",
        "commit, 1200, 900, INTEGER",
        "conversion, 1.50, 2.25, DOUBLE",
        "lock_release, 12.5, 13.25, DOUBLE",
        "commit_latency, 0.5, 0.25, DOUBLE",
        "tiny, 1e-100, 2e-100, DOUBLE",
        "version, 17.10, 17.2, STRING",
        "pg_version, 16, 17, STRING",
        "release, 9.6, 10, STRING",
        "release, 2024.10, 2024.1, STRING",
        "branch, 17.10, 17.1, STRING",
        "kernelVersion, 6.10, 6.1, STRING",
        "commit, 1234e56, 7654321, STRING"
    })
    void onlyVersionsAndCommitsStayText(String name, String first, String second, String type) {
        assertThat(Runs.parse("n," + name + "\n1," + first + "\n2," + second)
                        .column(name)
                        .type()
                        .name())
                .isEqualTo(type);
    }

    @Test
    void noRowIsDropped() {
        assertThat(Runs.parse("tps\n10\nNA\n#N/A\n30").rowCount()).isEqualTo(4);
        assertThat(Runs.parse("tps\nNA\n100\n200").column("tps").size()).isEqualTo(3);
        assertThat(Runs.parse("tool,run,throughput,unit,status,failed\nx,1,5,tps,complete,NA\nx,2,5,tps,complete,1e-05")
                        .doubleColumn("failed")
                        .get(1))
                .as("as R saves it again")
                .isEqualTo(0.00001);
        assertThat(Runs.parse(",tps\n0,10\n1,30").intColumn("tps").asList()).containsExactly(10, 30);
        assertThat(Runs.parse("clients,16,17\n1,10,11\n2,20,21").rowCount()).isEqualTo(2);
    }

    @Test
    void whatParsePrintsComesBackAsItWas() {
        Table runs = Runs.parse(NEW + "pgbench: error: client 1 script 0 aborted in command 3, twice\n" + OLD);
        Table again = Runs.parse(CsvWriter.write(runs));
        assertThat(again.types()).isEqualTo(runs.types());
        assertThat(again.printAll()).isEqualTo(runs.printAll());
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "windows-1252", "UTF-16", "x-UTF-16LE-BOM"})
    void lettersAndLogsSurviveEveryEncodingThatEditorsWrite(String encoding) throws IOException {
        for (String name : List.of("Größe", "µs", "ação", "Ñandú", "référence – 5 €")) {
            Path file = Files.writeString(folder.resolve("t"), name + ";tps\nx;1\n", Charset.forName(encoding));
            Table table = Runs.read(file);
            assertThat(table.intColumn("tps").asList()).containsExactly(1);
            assertThat(table.columnNames()).containsExactly(name, "tps");
        }
        Path log = Files.writeString(
                folder.resolve("l"),
                (encoding.equals("UTF-8") ? "\uFEFF" : "") + "0 1 2000 0 1700000000 5\r\n",
                Charset.forName(encoding));
        assertThat(Runs.read(log).doubleColumn("latency_ms").asList()).containsExactly(2.0);
    }

    @Test
    void theAggregateLogOfVersion19CountsAllItsFailures() {
        assertThat(Runs.parse("1700000000 100 9 9 1 5 0 0 0 0 0 0 0 1 2 4\n")
                        .doubleColumn("failed")
                        .asList())
                .containsExactly(7.0);
    }

    @Test
    void hammerDbGivesNewOrdersAndSysbenchTransactions() {
        Table runs = Runs.parse("""
    Vuser 1:TEST RESULT : System achieved 9100 NOPM from 21000 PostgreSQL TPM
    Vuser 1:TEST RESULT : System achieved 22000 PostgreSQL TPM at 9500 NOPM
    sysbench 1.0.20 (using system LuaJIT)
    [ 1s ] thds: 8 tps: 300.00 qps: 6000.00
        transactions:                        3120   (311.75 per sec.)
        ignored errors:                      4      (0.40 per sec.)
    """);
        assertThat(runs.doubleColumn("throughput").asList()).containsExactly(9100.0, 9500.0, 311.75);
        assertThat(runs.stringColumn("unit").asList()).containsExactly("nopm", "nopm", "tps");
        assertThat(runs.doubleColumn("failed").get(2)).isEqualTo(4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aTableLoadsAsPeopleSaveIt(String encoding) throws IOException {
        Path file = Files.writeString(
                folder.resolve("r.csv"),
                ("\uFEFFMy results;;\n\n" + CSV.replace("\npatch", "\n;;\npatch")).replace("\n", "\r\n"),
                Charset.forName(encoding));
        assertThat(CsvWriter.write(Runs.read(file)))
                .isEqualTo("variant,tps,version\nbase,1510.5,17.10\npatch,1620.25,17.2\n");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "a;b/x;1,234/y;2,345|Line 2: 1,234",
                "a,b/x,1/y,2,5|Line 3 has 3 cells",
                "a,b/x,1/\"y,2|Line 3 has a quote",
                "1,5/2,5|Line 1 has numbers",
                "17;8;init;6.70/18;8;vacuum;0.04/19;8;init;30.8|the header seems to be missing",
                "base,NA,5/patch,1,6|the header seems to be missing",
                "a,b/x,1/y,#REF!|Line 3: \"#REF!\" is among",
                "a,b/x,1/a,b/y,2|Line 3 repeats the header",
                "{/  \"results\": [/    {\"mean\": 1.5, \"max\": 2}]}|Line 1 begins JSON",
                "[{\"a\": 1, \"b\": 2},/{\"a\": 1, \"b\": 2}]|Line 1 begins JSON",
                "a;b/x;1.5/y;2,5|Line 3: 2,5",
                "a,b/x,1/y,2/Total,3|Line 4 sums up",
                "a,b/x,tps/y,1/z,2/w,3|Line 2: \"tps\" is among",
                "Dear all/nothing here|Line 1 is \"Dear all\"",
                "creating tables...|making its tables",
                "` `|empty"
            })
    void whatCannotBeReadIsRefusedWithItsLine(String text, String message) {
        assertThatThrownBy(() -> Runs.parse(text.replace('/', '\n')))
                .isInstanceOf(BenchbookException.class)
                .hasMessageContaining(message);
    }

    @Test
    void aFilePastTheLimitIsRefusedUnread() throws IOException {
        try (RandomAccessFile file = new RandomAccessFile(folder.resolve("big").toFile(), "rw")) {
            file.setLength(1L << 33);
        }
        assertThatThrownBy(() -> Runs.read(folder.resolve("big"))).hasMessageContaining("limit is 32 MB");
    }

    @Test
    void theThreadsOfALogAreMerged() throws IOException {
        Path log = Files.writeString(
                folder.resolve("pgbench_log.77"),
                "0 1 2000 0 1700000000 500000 3\n0 2 deadlock 0 1700000002 100000 9\n");
        Files.writeString(folder.resolve("pgbench_log.77.1"), "1 1 4000 0 1700000000 250000 0\n");
        assertThat(PgbenchLog.of(log).timeline().doubleColumn("tps").asList()).containsExactly(2.0, 0.0, 0.0);
        assertThatThrownBy(() -> Runs.read(log)).hasMessageContaining("Is the seventh the lag");
        assertThat(CsvWriter.write(PgbenchLog.of(log).withRetries().table())
                        .lines()
                        .skip(1))
                .containsExactly("0.25,1,1,0,done,4,0", "0.5,0,1,0,done,2,3", "2.1,0,2,0,deadlock,,9");
        assertThat(PgbenchLog.of(log).summary().doubleColumn("failed").get(0)).isEqualTo(1);
        Files.writeString(folder.resolve("pgbench_log.77.2"), "1 1 4000 0 1700000000 250000 0\n1 2 40");
        assertThatThrownBy(() -> PgbenchLog.of(log).summary())
                .hasMessageContaining("Line 2 of")
                .hasMessageContaining("77.2");
    }

    @Test
    void anAggregateLogGivesThroughputByInterval() {
        assertThat(Runs.parse("1700000000 100 9 9 1 5\n1700000005 200 9 9 1 5\n1700000000 50 9 9 1 5\n")
                        .doubleColumn("tps")
                        .asList())
                .containsExactly(30.0, 40.0);
    }

    @Property(seed = "1", tries = 300)
    void anyFiguresComeBackAsPrinted(
            @ForAll @net.jqwik.api.constraints.Size(min = 1, max = 5) List<@IntRange(min = 1) Integer> thousandths,
            @ForAll @IntRange(max = 3) int depth,
            @ForAll boolean comma) {
        List<Double> figures = thousandths.stream().map(count -> count / 1000.0).toList();
        assertThat(Runs.parse(figures.stream()
                                .map(tps -> "> ".repeat(depth)
                                        + Units.format("tps = %f (without initial connection time)\n", tps))
                                .collect(joining()))
                        .doubleColumn("throughput")
                        .asList())
                .isEqualTo(figures);
        String table = "run;tps\n"
                + figures.stream().map(tps -> Units.format("x;%.4f\n", tps)).collect(joining());
        assertThat(Runs.parse(comma ? table.replace('.', ',') : table)
                        .doubleColumn("tps")
                        .asList())
                .isEqualTo(figures);
    }

    @Property(seed = "2", tries = 3000)
    void damagedInputGivesATableOrAMessage(@ForAll long seed) {
        Random random = new Random(seed);
        StringBuilder text = new StringBuilder(List.of(
                        NEW + OLD,
                        CSV,
                        "0 1 2000 0 1700000000 500000\n0 2 skipped 0 1700000001 7\n",
                        "a\tb\n1\t\"2\"\n")
                .get(random.nextInt(4)));
        List<String> pieces = List.of("", "\n", ";", ",", "\"", ".", " ", "9".repeat(25), "\0", "-", "é", "e9", "\t");
        for (int i = random.nextInt(6); i >= 0; i--) {
            int at = random.nextInt(text.length() + 1);
            text.replace(at, at + random.nextInt(4), pieces.get(random.nextInt(pieces.size())));
        }
        try {
            assertThat(CsvWriter.write(Runs.parse(text.toString()))).endsWith("\n");
        } catch (BenchbookException e) {
            assertThat(e).hasMessageMatching("(?s).*([Ll]ine \\d|empty).*");
        }
    }
}
