package dev.benchbook.treatment;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.analysis.Verdict;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.host.CCompiler;
import dev.benchbook.process.Command;
import dev.benchbook.workload.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Compiles small C programs, which check for themselves what they were given. */
abstract class NativeFixture extends ExperimentFixture {
    /** It fills 24 MB from malloc, and holds it long enough to be seen. */
    static final String HEAP = """
            #include <stdlib.h>
            #include <string.h>
            #include <unistd.h>
            int main(void) { char *volatile p = malloc(24 << 20); memset(p, 1, 24 << 20); usleep(60000); return 0; }
            """;

    Program compile(String name, String source, String... options) throws IOException {
        Path file = Files.writeString(folder.resolve(name), source);
        Path binary = folder.resolve(name.replace('.', '-'));
        Command.of(CCompiler.find(), "-O1", "-fno-builtin", file, "-o", binary, List.of(options))
                .attempt()
                .orFail("compile");
        return Program.of(binary.toString());
    }

    static Experiment once(Program program) {
        return Experiment.of("native")
                .workload(program)
                .warmup(Duration.ZERO)
                .measure(ofMillis(10))
                .rounds(1);
    }

    /** One of the libraries that .ci/run installs. */
    static Treatment allocator(String library) {
        assumeTrue(
                Command.of("/sbin/ldconfig", "-p").attempt().output().contains(library), library + " is not installed");
        return Allocator.of(Path.of(library));
    }

    static void assertNotRun(Results results, String variant, String... reason) {
        assertThat(results.compare(variant).verdict()).isEqualTo(Verdict.NOT_RUN);
        assertThat(results.compare(variant).warnings().toString()).contains(reason);
    }

    static void assertComplete(Results results, String... variants) {
        Map<String, String> statuses = statuses(results);
        assertThat(variants)
                .as(results.toString() + results.warnings())
                .allMatch(name -> "complete".equals(statuses.get(name)));
    }
}
