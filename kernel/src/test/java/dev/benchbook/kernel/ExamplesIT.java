package dev.benchbook.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.benchbook.postgres.Installation;
import dev.benchbook.testing.MachineTurn;
import dev.benchbook.testing.TestRepository;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The ready cells, and the examples in the docs. */
class ExamplesIT extends MeasuringKernel {
    @BeforeAll
    static void writeTheFilesThatExamplesName() throws IOException {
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

    private static Kernel.Outcome runBriefly(String code) throws Exception {
        try (AutoCloseable _ = MachineTurn.forCode(code)) {
            return kernel.run(brief(code));
        }
    }

    /** The same code, only brief, and with this machine's build for one that a reader would name. */
    private static String brief(String code) {
        String brevity = ".warmup(Duration.ZERO).measure(ofMillis(200))";
        return code.replaceAll("--time=\\d+", "--time=1")
                .replaceAll("--table-size=\\d+", "--table-size=1000")
                .replaceAll("(\"shared_buffers\", )\"\\w+\"", "$1\"64MB\"")
                .replace(".rounds(", code.contains("Program.") ? brevity + ".rounds(" : ".rounds(")
                .replace(".within(", brevity + ".rounds(1).within(")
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
}
