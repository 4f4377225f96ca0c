package dev.benchbook.load.pgbench;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.postgres.Installation;
import dev.benchbook.workload.Pgbench;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class LatencyTest extends LeakCheckingFixture {
    @Test
    void atARateThatIsNotReachedLatencyCountsTheQueueAndTheCurveSaysSo() throws IOException {
        Results results = brief("queue")
                .workload(Pgbench.script("SELECT pg_sleep(0.02)"))
                .baseline("A")
                .sweep("rate", 20, 1000)
                .warmup(Duration.ZERO)
                .measure(ofSeconds(1))
                .rounds(1)
                .run();
        assertThat(results.figures("A, rate=20", "latency_p50")[0]).isGreaterThan(20);
        assertThat(results.figures("A, rate=1000", "latency_p99")[0])
                .as("most of the trial")
                .isGreaterThan(500);
        assertThat(results.timeline().doubleColumn("latency_mean").asList())
                .as("the last second has no line of its own")
                .allMatch(millis -> millis != null && millis > 20);
        results.curve("tps", "latency_p99").save(folder.resolve("curve.svg"));
        assertThat(folder.resolve("curve.svg")).content().contains("a rate that was not reached");
    }

    @Test
    void aPercentileOfFewTransactionsSaysSo() {
        Results results = brief("thin")
                .workload(Pgbench.selectOnly().transactions(300))
                .baseline("A")
                .variant("B")
                .warmup(Duration.ZERO)
                .run();
        assertThat(results.compare("B", "latency_p99").warnings())
                .anyMatch(text -> text.contains("Only 3 transactions"));
        assertThat(results.compare("B", "latency_p95").warnings())
                .noneMatch(text -> text.contains("beyond this percentile"));
        assertThat(results.figures("A", "io_evictions"))
                .hasSize(Installation.at(null).major() >= 16 ? 1 : 0);
    }
}
