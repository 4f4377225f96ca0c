package dev.benchbook.load.program;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.workload.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Real commands that cannot be frozen, in runs that are too short to test slices. */
@Tag("server")
class AlternatingRunsTest extends LeakCheckingFixture {
    private Results run(String script, Duration measure) throws IOException {
        Program program = Program.shell(script)
                .directory(Files.createDirectory(folder.resolve("work")))
                .param("cache", folder.resolve("cache").toString());
        return Experiment.of("alternating")
                .baseline("A", program.param("t", 0.02))
                .variant("B", program.param("t", 0.06))
                .warmup(Duration.ZERO)
                .measure(measure)
                .rounds(3)
                .run();
    }

    @Test
    void programsThatSleepAlternate() throws IOException {
        Results results = run("sleep {t}", ofMillis(1500));

        assertThat(results.method()).contains("alternating runs");
        assertThat(results.table())
                .hasSize(6)
                .allSatisfy(trial -> assertThat(trial.getDouble("time"))
                        .isGreaterThanOrEqualTo(trial.getString("variant").equals("A") ? 0.02 : 0.06));
    }

    @Test
    void programsThatUndoEachOthersCacheDoNot() throws IOException {
        // The run must be long enough to afford a pilot of such slow programs.
        Results results = run("grep -qs {t} {cache} || { sleep 0.2; echo {t} > {cache}; }; sleep {t}", ofMillis(3000));

        assertThat(results.method()).contains("whole trials", "shared a cache");
    }
}
