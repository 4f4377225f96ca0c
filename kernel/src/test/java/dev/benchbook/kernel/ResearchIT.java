package dev.benchbook.kernel;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchbook.host.Host;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.postgres.Installation;
import dev.benchbook.testing.MachineTurn;
import dev.benchbook.testing.TestRepository;
import dev.benchbook.testing.Traces;
import dev.benchbook.testing.WholeMachine;
import dev.benchbook.text.Units;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The cell library, the magics for PostgreSQL, and the examples in the docs. */
@Tag("server")
class ResearchIT extends SharedKernel {
    private static List<String> before;

    @BeforeAll
    static void needsAServer() throws IOException {
        before = Traces.all();
        Terminal.assumePostgres();
        writeTheFilesThatExamplesName();
        kernel.value("System.setProperty(\"benchbook.sharedWorker\", \"true\");");
    }

    private static void writeTheFilesThatExamplesName() throws IOException {
        Files.writeString(folder.resolve("postgresql.conf"), "work_mem = 8MB");
        Files.writeString(folder.resolve("shop.dump"), "CREATE TABLE orders AS SELECT 1 AS id;");
        TestRepository project = new TestRepository(folder.resolve("my-project"))
                .write("spin.c", TestRepository.SPIN)
                .write(
                        "Makefile",
                        "install:\n\tmkdir $(PREFIX)/bin\n\t$(or $(BENCHBOOK_CC),cc) -O2 -o $(PREFIX)/bin/my-program spin.c\n");
        project.git("tag", "v1", project.commit("first"));
        project.git("tag", "v2", project.replace("spin.c", "WORK 20", "WORK 90").commit("second"));
        project.replace("spin.c", "WORK 90", "WORK 10").diff(folder.resolve("v2.patch"));
    }

    @AfterAll
    static void theKernelsOwnServerEndsWithIt() {
        kernel.close();
        await().atMost(ofMinutes(1)).until(() -> Traces.all().equals(before));
    }

    private static Kernel.Outcome runBriefly(String code) throws Exception {
        try (AutoCloseable _ = MachineTurn.forCode(code)) {
            return kernel.run(brief(code));
        }
    }

    /** The same code, only brief, and with this machine's build for one that a reader would name. */
    private static String brief(String code) {
        return code.replaceAll("--time=\\d+", "--time=1")
                .replace(".within(", ".warmup(Duration.ZERO).measure(ofMillis(200)).rounds(1).within(")
                .replaceAll("\\.warmup\\(of\\w+\\(\\d+\\)\\)", ".warmup(Duration.ZERO)")
                .replaceAll("\\.measure\\(of\\w+\\(\\d+\\)\\)", ".measure(ofMillis(200))")
                .replaceAll(
                        "\\.rounds\\(\\d+\\)",
                        code.contains("\"profile\"") || code.contains("Probes.") ? ".rounds(2)" : ".rounds(1)")
                .replaceAll("-n \\d+", "-n 2000")
                .replaceAll("\\.transactions\\([\\d_]{5,}\\)", ".transactions(500)")
                .replaceAll("\\.scale\\(\\d+\\)", ".scale(1)")
                .replaceAll("(untilPrecision\\([\\d.]+), \\w+\\(\\d+\\)", "$1, ofMillis(1)")
                .replaceAll(
                        "/opt/pg/\\w+/bin", Installation.at(null).program("").toString())
                .replaceAll("\\.on\\((Ssh|Slurm)\\.(.*)\\)(?=\\s+\\.)", ".seed($1.$2.hashCode())");
    }

    @Test
    @Tag("host")
    void everyReadyCellRuns() throws Exception {
        List<String> names = kernel.value("%cells")
                .lines()
                .skip(1)
                .map(line -> line.split(" +")[1])
                .toList();
        assertThat(names).hasSizeGreaterThan(15);
        for (String name : names) {
            JsonNode payload =
                    kernel.run("%cell " + name).reply().path("payload").path(0);
            assertThat(payload.path("source").asText()).isEqualTo("set_next_input");
            Kernel.Outcome outcome = runBriefly(payload.path("text").asText());
            if (!outcome.traceback().contains("profile probe was unavailable")) {
                assertThat(outcome.status())
                        .as(name + ": " + outcome.traceback())
                        .isEqualTo("ok");
            }
            assertThat(outcome.published().toString()).as(name).doesNotContain("trials failed");
        }
        kernel.value("job.forget();");
        assertThat(kernel.run("%cell tpc").traceback()).contains("Did you mean tpcc?");
    }

    @Test
    @Tag("host")
    void everyExampleInTheDocsRuns() throws Exception {
        int examples = 0;
        for (Path page : Stream.concat(
                        Stream.of(Kernel.CHECKOUT.resolve("README.md")),
                        Stream.of(Kernel.CHECKOUT.resolve("docs").toFile().listFiles((_, name) -> name.endsWith(".md")))
                                .map(File::toPath))
                .toList()) {
            for (MatchResult example : Pattern.compile("(?s)```java\n(.*?)```")
                    .matcher(Files.readString(page))
                    .results()
                    .toList()) {
                Kernel.Outcome outcome = runBriefly(example.group(1));
                assertThat(outcome.status())
                        .as(page.getFileName() + ": " + example.group(1) + outcome.traceback())
                        .isEqualTo("ok");
                examples++;
            }
        }
        assertThat(examples).isGreaterThan(5);
    }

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
        try (Kernel mac = new Kernel(elsewhere, "-Dos.name=Mac OS X")) {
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
