package dev.benchbook.load.jmh;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.workload.Jmh;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** JMH's annotations that change what is counted. */
@Tag("server")
class CountingTest extends LeakCheckingFixture {
    private static final String FIRST_USE = """
            @State(Scope.Thread) @BenchmarkMode(Mode.SingleShotTime) @OutputTimeUnit(TimeUnit.MILLISECONDS) @Fork(jvmArgs = "-Xmx64m") %s
            public class FirstUse {
                int calls;
                @Benchmark public void use() throws InterruptedException { Thread.sleep(calls++ == 0 ? 300 : 0); }
            }
            """;

    @Test
    void twoThreadsWithLongCallsScoreNoMoreThanIsPossible() {
        Results results = Experiment.of("threads")
                .workload(Jmh.source("""
                        @Threads(2) @Fork(jvmArgs = "-Xmx64m") public class Pair {
                            @Benchmark public void work() {
                                var threads = java.lang.management.ManagementFactory.getThreadMXBean();
                                long end = threads.getCurrentThreadCpuTime() + 125_000_000;
                                while (threads.getCurrentThreadCpuTime() < end) Blackhole.consumeCPU(2000);
                            }
                        }
                        """))
                .baseline("A")
                .variant("B")
                .variant("C")
                .warmup(Duration.ZERO)
                .measure(ofMillis(500))
                .rounds(1)
                .slices(ofMillis(20))
                .run();

        assertThat(results.method()).contains("by freezing");
        assertThat(results.table().doubleColumn("score").asList())
                .hasSize(3)
                .allMatch(score -> score > 0 && score < 16.8);
    }

    @Test
    void singleShotsAreThoseThatJmhWouldTime() {
        Results results = Experiment.of("shots")
                .baseline("first", Jmh.source(FIRST_USE.formatted("")))
                .variant("second", Jmh.source(FIRST_USE.formatted("@Warmup(iterations = 1)")))
                .variant("three", Jmh.source(FIRST_USE.formatted("@Measurement(iterations = 3)")))
                .rounds(1)
                .run();

        assertThat(results.figures("first", "score")[0]).isGreaterThanOrEqualTo(300);
        assertThat(results.figures("second", "score")[0]).isLessThan(100);
        assertThat(results.figures("three", "score")[0]).isBetween(100.0, 299.0);
    }

    @Test
    void theSourcesWarmUpHoldsUnlessTheExperimentSetsOne() {
        Experiment experiment = Experiment.of("warm-up")
                .baseline(
                        "A",
                        Jmh.source(
                                "@Warmup(iterations = 4, time = 3) public class Empty { @Benchmark public void run() {} }"))
                .within(ofMinutes(5));

        assertThat(experiment.plan().toString()).contains("12 s of warm-up");
        assertThat(experiment.warmup(ofSeconds(1)).plan().toString()).contains("with 1 s of warm-up");
    }
}
