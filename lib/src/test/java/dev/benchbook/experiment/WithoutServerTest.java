package dev.benchbook.experiment;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.CleanLab;
import dev.benchbook.analysis.Results;
import dev.benchbook.workload.Memory;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What holds for any experiment, tried on microbenchmarks. */
class WithoutServerTest extends CleanLab {
    @Test
    void aSweepCrossesItsFactorsAndAPrecisionEndsTheRun() {
        Experiment chase = brief(Experiment.of("sweep"))
                .workload(Memory.pointerChase("16kB"))
                .warmup(Duration.ZERO)
                .measure(ofMillis(20))
                .baseline("A")
                .variant("B");
        Results swept = chase.sweep("workingSet", "16kB", "32kB", "64kB").run();
        assertThat(swept.comparisons().stringColumn("baseline").asList())
                .containsExactly("A, workingSet=16kB", "A, workingSet=32kB", "A, workingSet=64kB");
        assertThat(swept.effects().stringColumn("kind").asList())
                .containsExactly("main effect", "main effect", "main effect", "interaction", "interaction");
        assertThat(swept.chart().toString()).contains("latency by workingSet");
        assertThat(chase.rounds(50).untilPrecision(0.99, ofMinutes(5)).run().toString())
                .contains("stopped at a precision");
        assertThat(chase.rounds(50).untilPrecision(0.000001, ofMillis(1)).run().toString())
                .contains("ran out of time");
    }
}
