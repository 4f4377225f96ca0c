package dev.benchbook.system.program;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.testing.WholeMachine;
import dev.benchbook.treatment.Env;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.treatment.Numa;
import dev.benchbook.workload.Program;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Huge pages for unmodified programs. */
@Tag("server")
@WholeMachine
class ProgramPagesTest extends LeakCheckingFixture {
    private Program shell(String script) {
        return Program.shell(script).directory(folder);
    }

    private static Experiment once(String name) {
        return Experiment.of(name).warmup(Duration.ZERO).measure(ofMillis(10)).rounds(1);
    }

    @Test
    @Tag("host")
    void hugePagesReachAnUnmodifiedProgramOrItIsNotRun() {
        assumeRoot();

        Results results = once("pages")
                .slices(ofMillis(20))
                .workload(shell("dd if=/dev/zero of=/dev/null bs=96M count=8 iflag=fullblock"))
                .baseline("4 kB", HugePages.off())
                .variant("transparent", HugePages.transparent())
                .variant("2 MB", HugePages.of("2MB"))
                .variant(
                        "2 MB too",
                        HugePages.of("2MB"),
                        Env.of("GLIBC_TUNABLES", "glibc.malloc.arena_max=1"),
                        Numa.local())
                .variant("small", shell("true"), HugePages.transparent())
                .measure(ofMillis(500))
                .run();
        assertThat(results.method()).as(results.toString()).contains("by freezing");
        assertThat(statuses(results)).hasSize(4).doesNotContainValue("failed");
        assertThat(found(results, "4 kB", "pages")).isNotEmpty().allMatch(text -> text.endsWith("none on huge pages"));
        assertThat(found(results, "transparent", "pages"))
                .isNotEmpty()
                .allMatch(text -> text.endsWith("% on transparent huge pages"));
        assertThat(found(results, "2 MB too", "pages"))
                .isNotEmpty()
                .allMatch(text -> text.endsWith("% on pages of 2 MB"));
        assertThat(results.table().doubleColumn("max_rss").asList())
                .as("explicit pages count too")
                .allMatch(megabytes -> megabytes > 96 && megabytes < 115);
        assertThat(results.compare("small").toString()).contains("was not run", "too little");
    }

    @Test
    void aProgramWhosePeakFellBetweenTwoLooksIsWatchedAgain() {
        Results results = once("brief peak")
                .workload(shell("if [ -e seen ]; then dd if=/dev/zero bs=16M count=1 | sleep 0.3;"
                                + " else touch seen; sleep 0.2; dd if=/dev/zero of=/dev/null bs=16M count=1; fi")
                        .directory(folder))
                .baseline("A", HugePages.transparent())
                .run();
        assertThat(statuses(results)).as(results.toString()).containsEntry("A", "complete");
    }

    /** Without Benchbook's library, glibc 2.36 leaves about one start in four on small pages. */
    @Test
    void everyStartOfAProgramGetsTransparentPages() {
        Results results = once("every start")
                .workload(shell(
                                "for i in $(seq 30); do { dd if=/dev/zero bs=16M count=1 2>/dev/null & echo $! >pid; wait; } | { head -c1 >/dev/null; until [ -s pid ]; do :; done;"
                                        + " grep -q 'AnonHugePages: *[1-9]' /proc/$(cat pid)/smaps_rollup; } || exit 9; rm pid; done")
                        .directory(folder))
                .baseline("A", HugePages.transparent(), Env.of("LD_PRELOAD", "libm.so.6"))
                .run();
        assertThat(statuses(results)).as(results.toString()).containsEntry("A", "complete");
    }
}
