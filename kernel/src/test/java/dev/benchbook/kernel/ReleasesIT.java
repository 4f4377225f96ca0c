package dev.benchbook.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** All that the docs and notebooks of a release showed is still there. Each release has a folder in the test resources; its files never change. */
class ReleasesIT extends SharedKernel {
    private static final Path RELEASES = Kernel.CHECKOUT.resolve("kernel/src/test/resources/releases");

    private static List<String> pinned(String file) throws IOException {
        List<String> lines = new ArrayList<>();
        for (File release : RELEASES.toFile().listFiles()) {
            lines.addAll(Files.readAllLines(release.toPath().resolve(file)));
        }
        return lines.stream().filter(line -> !line.startsWith("#")).distinct().toList();
    }

    @Test
    void everyDocumentedCallCompiles() throws IOException {
        for (File release : RELEASES.toFile().listFiles()) {
            Kernel.Outcome outcome =
                    kernel.run(Files.readString(release.toPath().resolve("calls.jsh")) + "new Calls() != null");
            assertThat(outcome.result("text/plain")).as(outcome.traceback()).isEqualTo("true");
        }
    }

    @Test
    void aFreshNotebookKnowsEveryName() throws IOException {
        assertThat(kernel.value("List.of(" + String.join(", ", pinned("imports.txt")) + ").isEmpty()"))
                .isEqualTo("false");
    }

    @Test
    void everyMagicAndReadyCellIsListed() throws IOException {
        List<String> listed =
                kernel.value("%help").lines().map(line -> line.split(" ")[0]).toList();
        assertThat(listed)
                .containsAll(pinned("magics.txt").stream()
                        .map(line -> line.split(" ")[0])
                        .toList());
        for (String name : pinned("cells.txt")) {
            assertThat(kernel.run("%cell " + name).status()).as(name).isEqualTo("ok");
        }
    }

    /** The one option that is refused is the one added here, so nothing runs. */
    @Test
    void everyOptionOfAMagicIsTaken() throws IOException {
        for (String call : pinned("magics.txt")) {
            if (call.contains(" ")) {
                assertThat(kernel.run(call + " --never-offered\nSELECT 1").traceback())
                        .as(call)
                        .contains("Unknown option: '--never-offered'");
            }
        }
    }

    @Test
    void everyCommandHasItsFlags() throws IOException {
        for (String line : pinned("commands.txt")) {
            List<String> words = List.of(line.split(" "));
            String help = new Terminal(folder, Map.of())
                    .run(
                            System.getProperty("java.home") + "/bin/java",
                            "-XX:TieredStopAtLevel=1",
                            "-jar",
                            Kernel.JARS.resolve("benchbook.jar"),
                            words.getFirst(),
                            "--help")
                    .ok();
            assertThat(help).startsWith("Usage: benchbook " + words.getFirst());
            assertThat(help.split("[\\s,\\[\\]]+")).containsAll(words);
        }
    }

    @Test
    void everyParameterOfAWorkloadCanStillBeSwept() throws IOException {
        for (String line : pinned("sweeps.txt")) {
            String[] parts = line.split(": ");
            String refusal = kernel.run("Experiment.of(\"x\").workload(" + parts[0] + ").sweep(\"?\", 1).plan()")
                    .traceback();
            assertThat(refusal.substring(refusal.indexOf("It has: ")).split("\\W+"))
                    .contains(parts[1].split(" "));
        }
    }
}
