package dev.benchbook.system.program;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.process.Command;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.workload.Program;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the notebook's own environment has set is added to, not replaced. */
@Tag("server")
class InheritedVariablesTest extends ExperimentFixture {
    @Test
    void transparentPagesKeepTheTunablesAndThePreloadedLibraries() throws IOException {
        Command.of(
                        "env",
                        "GLIBC_TUNABLES=glibc.malloc.arena_max=7",
                        "LD_PRELOAD=libanl.so.1",
                        Command.java(InheritedVariablesTest.class))
                .in(folder)
                .attempt()
                .orFail("run the experiment");
        assertThat(folder.resolve("seen"))
                .content()
                .matches("glibc.malloc.arena_max=7:glibc.malloc.hugetlb=1 \\S+:libanl.so.1\n");
    }

    public static void main(String[] arguments) {
        Experiment.of("inherited")
                .workload(Program.shell(
                        "echo $GLIBC_TUNABLES $LD_PRELOAD >seen; dd if=/dev/zero bs=16M count=1 | sleep 0.3"))
                .baseline("A", HugePages.transparent())
                .warmup(Duration.ZERO)
                .measure(ofMillis(10))
                .rounds(1)
                .run();
    }
}
