package dev.benchbook.kernel;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchbook.host.Host;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.testing.Traces;
import dev.benchbook.testing.WholeMachine;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The magics and cells that use a server or measure something. */
class ResearchIT extends MeasuringKernel {
    @Test
    void sqlAndPgbenchKeepTheirTables() {
        assertThat(kernel.run("%%sql\nCREATE TABLE t AS SELECT 'a\"\\b' AS v").status())
                .isEqualTo("ok");
        assertThat(kernel.run("%%sql --into rows\nTABLE t").result("text/html")).contains("<table");
        assertThat(kernel.value("rows.getString(0, \"v\")")).isEqualTo("a\"\\b");
        assertThat(kernel.run("%%sql --into rows\nUPDATE t SET v = ''").traceback())
                .contains("returned no table");
        assertThat(kernel.value("rows.rowCount()")).isEqualTo("1");
        kernel.value("%%pgbench --into trials -c 2 -T 1 --rounds 1\nSELECT 1;");
        assertThat(kernel.value("trials.doubleColumn(\"tps\").get(0) > 0")).isEqualTo("true");
        assertThat(kernel.run("%%sql --on nothing\nSELECT 1").traceback()).contains("no variable nothing");
        assertThat(kernel.value("%machine")).contains("Huge page pools");
    }

    @Test
    void anInterruptEndsAQueryAndKeepsTheServer() throws InterruptedException {
        kernel.value("var server = Postgres.find().start(); var connection = server.connect();");
        for (String code : List.of(
                "connection.createStatement().execute(\"SELECT pg_sleep(600)\");",
                "%%sql --on server\nSELECT pg_sleep(600)")) {
            assertThat(kernel.interrupted("System.out.println(\"ready\");\n" + code)
                            .status())
                    .isEqualTo("error");
            await().atMost(ofSeconds(30))
                    .until(() -> kernel.value(
                                    "server.query(\"SELECT * FROM pg_stat_activity WHERE wait_event = 'PgSleep'\").rowCount()")
                            .equals("0"));
        }
        kernel.value("server.close();");
    }

    @Test
    @Tag("host")
    @WholeMachine
    void pagesAreReservedAndReleased() {
        Terminal.assumeRoot();
        List<String> before = Traces.pools();
        long usable = new HugePagePool(Host.LOCAL, 2 * Units.MB, null).usable() + 7;
        assertThat(kernel.value("%hugepages 2MB " + usable)).containsPattern("2 MB +\\d+ +" + usable);
        kernel.value("%hugepages release");
        assertThat(Traces.pools()).isEqualTo(before);
    }

    @Test
    void withoutLinuxTheAnalysisWorksAndExperimentsSayWhatTheyNeed(@TempDir Path elsewhere) throws IOException {
        try (Kernel mac = new Kernel(elsewhere, "-Dos.name=Mac OS X", Kernel.WITHOUT_C2)) {
            assertThat(mac.value("%machine")).contains("need Linux");
            assertThat(mac.value("Compare.paired(new double[] {1, 2, 3}, new double[] {2, 4.1, 5.9}).verdict()"))
                    .isEqualTo("FASTER");
            assertThat(mac.run("Experiment.of(\"x\", Postgres.find()).workload(Jdbc.tpcb()).baseline(\"A\").run()")
                            .traceback())
                    .contains("This needs Linux");
        }
    }

    @Test
    void aJmhCellSeesAddedLibrariesAndNumbersItsOwnLines(@TempDir Path library) throws IOException {
        Files.writeString(
                library.resolve("Answer.java"),
                "package added; public class Answer { public static int get() { return 42; } }");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-d",
                                library.toString(),
                                library.resolve("Answer.java").toString()))
                .isZero();
        String cell =
                "%%jmh asks\npublic class Asks {\n  @Benchmark public int ask() { return added.Answer.get(); }\n}";
        assertThat(kernel.run(cell).traceback()).contains("line 3: package added does not exist");
        kernel.value("%classpath " + library);
        assertThat(kernel.value(cell)).isEqualTo("JMH benchmarks: ask");
        assertThat(
                        kernel.value(
                                "Experiment.of(\"cell\").workload(asks).baseline(\"A\").warmup(Duration.ZERO).measure(ofMillis(50)).rounds(1).run().figures(\"A\", \"score\").length"))
                .isEqualTo("1");
    }

    @Test
    void anAnswerThatIsACellsValueIsMarkedWhenItsExperimentRunsAgain() {
        kernel.value(
                "var again = Experiment.of(\"again\").workload(Program.of(\"true\")).baseline(\"A\").variant(\"B\").warmup(Duration.ZERO).measure(ofMillis(10)).rounds(1);");
        JsonNode place = kernel.run("conclusion(again.run())")
                .all("display_data")
                .toList()
                .getLast()
                .at("/transient/display_id");
        assertThat(kernel.run("again.run();")
                        .all("update_display_data")
                        .filter(update -> update.at("/transient/display_id").equals(place))
                        .map(update -> update.at("/data/text~1plain").asText()))
                .singleElement()
                .asString()
                .startsWith("Out of date");
    }
}
