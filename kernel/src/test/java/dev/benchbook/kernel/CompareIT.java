package dev.benchbook.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.analysis.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Commands that sleep differ by known amounts, however busy the machine is. */
@Tag("server")
class CompareIT {
    @TempDir
    Path folder;

    private Terminal terminal;

    @BeforeEach
    void open() {
        terminal = new Terminal(folder, Map.of("LC_ALL", "C"));
    }

    private Terminal.Result compare(Object... arguments) throws IOException {
        return terminal.run(Stream.concat(Stream.of(Installed.command(), "compare"), Stream.of(arguments))
                .toArray());
    }

    @Test
    void hyperfinesOptionsHoldAndTheNotebookDefinesTheSameExperiment() throws IOException {
        String output = compare(
                        "-r",
                        1,
                        "-w",
                        2,
                        "-N",
                        "-i",
                        "-n",
                        "a | b",
                        "-L",
                        "n",
                        "7",
                        "-s",
                        "echo s{n} >>log",
                        "-p",
                        "echo p >>log",
                        "-c",
                        "echo c{n} >>log",
                        "--env",
                        "API_TOKEN=s3cr3t-t0k3n",
                        "--env",
                        "V=1",
                        "--env",
                        "V=2",
                        "sh -c 'echo \"r$V\" >>log; exit 3'",
                        "--export-markdown",
                        "é.md",
                        "--export-json",
                        "run",
                        "--export-notebook",
                        "n.ipynb")
                .ok();
        assertThat(output).contains("V=2 at n=7", "too few rounds").doesNotContain("\u001b", "Stored");
        assertThat(Files.readString(folder.resolve("log")))
                .startsWith("s7\np\nr1\np\nr1\np\nr1\n")
                .contains("p\nr2\n")
                .endsWith("\nc7\n");
        assertThat(folder.toFile().list()).hasSize(4);
        assertThat(Files.readString(folder.resolve("n.ipynb")))
                .contains("image/png")
                .doesNotContain("s3cr3t");
        Results saved = Results.read(folder.resolve("run"));
        assertThat(Results.fromNotebook(folder.resolve("n.ipynb")).id()).isEqualTo(saved.id());

        new Terminal(folder, Map.of("API_TOKEN", "s3cr3t-t0k3n"))
                .run(Installed.command(), "run", "n.ipynb")
                .ok();
        assertThat(Results.fromNotebook(folder.resolve("n.out.ipynb")).run().definition())
                .isEqualTo(saved.run().definition());
    }

    @Test
    void aGateOnTheWorkingTreeHasItsStatuses() throws IOException {
        Files.writeString(
                Files.createDirectory(folder.resolve("sub")).resolve("source"), "sleep 0.02 # " + UUID.randomUUID());
        terminal.run(
                        "sh",
                        "-c",
                        "git init -q -b main && git add . && git -c user.name=t -c user.email=t@example.invalid commit -qm first")
                .ok();
        terminal = new Terminal(folder.resolve("sub"), Map.of());
        Files.writeString(folder.resolve("sub/source"), "sleep 0.2");
        Terminal.Result slower = compare(
                "--build",
                "cp source built",
                "-r",
                5,
                "--fail-if-slower",
                "20%",
                "--export-markdown",
                "-",
                "--git",
                "main",
                "sh built");
        assertThat(slower.status()).as(slower.output()).isEqualTo(3);
        assertThat(slower.output())
                .contains("Failed: a slowdown of more than 20% is shown", "### working tree against main", "| main |");

        Terminal.Result broken = compare("--git", "main", ".", "--build", "exit 9", "--fail-if-slower", "20%", "true");
        assertThat(broken.status()).isOne();
        assertThat(broken.output()).contains("main does not build", "exit status 9");
    }

    @ParameterizedTest
    @CsvSource({"sleep 0.1, 0, Passed", "sleep 0.1; echo, 4, add --output-may-differ", "exit 1, 4, add --ignore-failure"
    })
    void onlyAValidComparisonPasses(String faster, int status, String message) throws IOException {
        Terminal.Result result = compare("sleep 0.22", faster, "-r", status == 0 ? 4 : 1, "--fail-if-slower", "400%");
        assertThat(result.status()).as(result.output()).isEqualTo(status);
        assertThat(result.output()).contains(message);
    }

    @Test
    void pgbenchComparesSettings() throws IOException {
        compare(
                        "--pgbench",
                        "-S -c 2 -t 20",
                        "--set",
                        "work_mem=1MB",
                        "--set",
                        "work_mem=2MB",
                        "-r",
                        1,
                        "-w",
                        0,
                        "--export-json",
                        "run")
                .ok();
        Results results = Results.read(folder.resolve("run"));
        assertThat(results.figures("work_mem=2MB", "transactions")).containsExactly(40);
        assertThat(results.evidence().stringColumn("found").asList()).contains("2MB");
    }

    @Test
    void anInterruptLeavesNothingRunning() throws Exception {
        Process process = terminal.builder(
                        Installed.command(), "compare", "touch began; sleep 4321", "true", "-c", "touch cleaned")
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        while (process.isAlive() && !Files.exists(folder.resolve("began"))) {
            Thread.sleep(50);
        }
        process.destroy();
        assertThat(process.waitFor()).isEqualTo(143);
        assertThat(Files.readString(folder.resolve("log"))).endsWith("Interrupted.\n");
        assertThat(folder.resolve("cleaned")).exists();
        assertThat(ProcessHandle.allProcesses())
                .noneMatch(one -> one.info().commandLine().orElse("").endsWith("sleep 4321"));
    }
}
