package dev.benchbook.kernel;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.text.Json;
import dev.benchbook.text.Resources;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("server")
class CommandsIT {
    @TempDir
    Path folder;

    private Terminal terminal;
    private Path benchbook;

    @BeforeEach
    void install() throws IOException {
        benchbook = Installed.command();
        terminal = new Terminal(
                folder,
                Map.of(
                        "LC_ALL",
                        "C",
                        "PGPORT",
                        "1",
                        "PGOPTIONS",
                        "-c nonsense=1",
                        "PGDATA",
                        folder.toString(),
                        "PSQLRC",
                        folder.resolve("psqlrc").toString()));
    }

    @Test
    void helpVersionAndExitStatusesAreRight() {
        assertThat(terminal.run(benchbook, "--help").ok())
                .contains(
                        "lab", "test", "install", "uninstall", "run", "report", "parse", "doctor", "restore", "grant");
        assertThat(terminal.run(benchbook, "--version").ok()).isEqualTo("benchbook " + Resources.version() + "\n");
        assertThat(Stream.of("frobnicate", "run", "grant")
                        .map(word -> terminal.run(benchbook, word).status()))
                .containsOnly(2);
        assertThat(terminal.run(benchbook, "run", "none.ipynb"))
                .satisfies(result -> assertThat(result.status()).isOne())
                .extracting(Terminal.Result::output)
                .asString()
                .contains("no such file")
                .doesNotContain("\tat ");
        assertThat(terminal.run(benchbook, "doctor").ok())
                .contains("Huge page pools", "NUMA nodes", "Can run here")
                .containsPattern("PostgreSQL experiments +yes");
        assertThat(terminal.run(benchbook, "restore").ok()).isNotBlank();
    }

    @Test
    void aNotebookRunsWithParametersInAnyLocaleWhateverPgVariablesSay() throws IOException {
        Files.writeString(folder.resolve("psqlrc"), "SELECT 1 / 0;\n");
        Path notebook = terminal.notebook(
                "a b",
                "System.out.println(\"é→\" + param(\"n\", 1) + size());",
                "Experiment.of(\"é\", Postgres.find()).workload(Pgbench.script(\"TABLE t\").setup(\"CREATE TABLE t (n int)\").transactions(5)).baseline(\"A\").warmup(Duration.ZERO).rounds(1).run().table()",
                "1 / 0");
        Terminal.Result result = terminal.run(benchbook, "run", notebook, "--size", "smoke", "-p", "n=7");
        assertThat(result.status()).isOne();
        assertThat(result.output()).contains("ArithmeticException");
        assertThat(Terminal.outputs(folder.resolve("a b.out.ipynb"))).contains("é→7smoke", "complete");
        assertThat(terminal.run(benchbook, "run", notebook, "-p", "m=7").status())
                .isEqualTo(2);
    }

    @Test
    void whatARunWasGivenIsInItsReportAndHoldsForARerun() throws IOException {
        String text = "a \"b\" \\u0041 é <i>";
        Path notebook = terminal.notebook(
                "n",
                "System.out.println(\"got \" + param(\"n\", 1) + size() + param(\"t\", \"\").equals(" + Json.write(text)
                        + "));");
        terminal.run(benchbook, "run", notebook, "--size", "smoke", "-p", "n=7", "-p", "t=" + text, "-o", "1.ipynb")
                .ok();
        terminal.run(benchbook, "run", "1.ipynb", "-p", "n=8", "-o", "2.ipynb").ok();
        assertThat(Terminal.outputs(folder.resolve("2.ipynb"))).contains("got 8smoketrue");
        terminal.run(benchbook, "report", "2.ipynb").ok();
        assertThat(Jsoup.parse(folder.resolve("2.html")).select("header").text())
                .contains("-p n=8", "--size smoke", text)
                .doesNotContain("n=7");
    }

    @Test
    void parsePrintsARowARun() throws IOException {
        Files.writeString(folder.resolve("mail"), "> tps = 12.5 (without initial connection time)\n");
        assertThat(terminal.run(benchbook, "parse", "mail").ok())
                .isEqualTo("tool,run,throughput,unit,status\npgbench,1,12.5,tps,complete\n");
    }

    @Test
    void aBrokenCacheDoesNoHarmAndUninstallKeepsResults() throws IOException {
        Installed.copyTo(folder);
        Path home = folder.resolve("pre fix/lib/benchbook");
        try (RandomAccessFile cache =
                new RandomAccessFile(home.resolve("kernel.aot").toFile(), "rw")) {
            cache.seek(cache.length() / 2);
            cache.write(new byte[1 << 20]);
        }
        terminal.run(folder.resolve("pre fix/bin/benchbook"), "run", terminal.notebook("n", "6 * 7"))
                .ok();
        assertThat(Terminal.outputs(folder.resolve("n.out.ipynb"))).isEqualTo("42");
        Path kept = Files.writeString(
                Files.createDirectories(home.resolve("notebooks/results")).resolve("kept"), "");
        terminal.run(folder.resolve("pre fix/bin/benchbook"), "uninstall").ok();
        try (Stream<Path> left = Files.walk(folder.resolve("pre fix"))) {
            assertThat(left.filter(Files::isRegularFile)).containsExactly(kept);
        }
    }

    @Test
    void theLibraryWorksFromAPlainMain() throws IOException {
        Files.writeString(
                folder.resolve("Main.java"),
                "void main() { IO.println(dev.benchbook.experiment.Experiment.of(\"plain\").workload(dev.benchbook.workload.Memory.pointerChase(\"8kB\"))"
                        + ".baseline(\"A\").warmup(Duration.ZERO).measure(Duration.ofMillis(10)).rounds(1).run()); }");
        String jars = Stream.of(Kernel.JARS
                        .toFile()
                        .listFiles((_, name) ->
                                name.endsWith(".jar") && !name.matches("benchbook.jar|jeromq.*|picocli.*")))
                .map(File::getPath)
                .collect(joining(":"));
        assertThat(terminal.run(System.getProperty("java.home") + "/bin/java", "-cp", jars, "Main.java")
                        .ok())
                .contains("pointer chase over 8 kB")
                .doesNotContain("WARNING");
        assertThat(Kernel.CHECKOUT.resolve("lib/target").toFile().list())
                .anyMatch(name -> name.endsWith("-sources.jar"))
                .anyMatch(name -> name.endsWith("-javadoc.jar"));
    }

    @Test
    void jupytersOwnKernelTestsPass() throws IOException {
        Files.writeString(folder.resolve("conformance.py"), Resources.text(CommandsIT.class, "conformance.py"));
        assertThat(new Terminal(
                                folder,
                                Map.of(
                                        "JUPYTER_PATH",
                                        Installed.prefix()
                                                .resolve("share/jupyter")
                                                .toString()))
                        .run(Terminal.tool("BENCHBOOK_TEST_PYTHON"), "conformance.py", "-v")
                        .ok())
                .endsWith("\nOK\n");
    }
}
