package dev.benchbook.experiment;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.analysis.Verdict;
import dev.benchbook.launch.OwnWorker;
import dev.benchbook.process.Command;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.workload.Memory;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

/** What holds for any experiment, tried on microbenchmarks. */
class WithoutServerTest extends LeakCheckingFixture {
    private static Experiment chase(String name) {
        return brief(Experiment.of(name))
                .workload(Memory.pointerChase("16kB"))
                .warmup(Duration.ZERO)
                .measure(ofMillis(20));
    }

    @Test
    void aSweepCrossesItsFactors() {
        Results swept = chase("sweep")
                .baseline("A")
                .variant("B")
                .sweep("workingSet", "16kB", "32kB", "64kB")
                .run();
        assertThat(swept.comparisons().stringColumn("baseline").asList())
                .containsExactly("A, workingSet=16kB", "A, workingSet=32kB", "A, workingSet=64kB");
        assertThat(swept.effects().stringColumn("kind").asList())
                .containsExactly("main effect", "main effect", "main effect", "interaction", "interaction");
        assertThat(swept.chart().toString()).contains("latency by workingSet");
    }

    @Test
    @OwnWorker
    void namesWithHomePathsStayApartAndPrivateAndARunOutlivesAnInterruptAndItsFolder() throws Exception {
        Experiment experiment = chase("/home/ann/x")
                .baseline("/home/ann/pg")
                .variant("/home/bob/pg")
                .variant("/home/cy/pg", HugePages.of("3MB"))
                .rounds(3);
        Thread first = Thread.ofPlatform().start(new FutureTask<>(experiment::run));
        awaitRound(2);
        first.interrupt();
        first.join();
        double measuredFirst = Results.load("/home/ann/x").figures("/home/bob/pg", "latency")[0];

        FutureTask<Results> second = new FutureTask<>(experiment::run);
        Thread.ofPlatform().start(second);
        awaitRound(3);
        Command.of("rm", "-r", folder.resolve("results")).attempt().orFail("delete the results");
        Results results = second.get();
        assertThat(results.table().intColumn("round").asList()).containsExactly(1, 1, 2, 2, 3, 3);
        assertThat(results.figures("/home/bob/pg", "latency")).hasSize(3).startsWith(measuredFirst);
        assertThat(results.compare("/home/cy/pg").verdict()).isEqualTo(Verdict.NOT_RUN);
        assertThat(results.toString()).contains("resumed", "deleted while it ran");
        assertThat(Command.of("grep", "-rE", "home|ann/|bob", folder).attempt().output())
                .isEmpty();
    }

    private void awaitRound(int round) {
        await().atMost(ofMinutes(2))
                .pollInterval(ofMillis(10))
                .until(() -> shown.stream().anyMatch(line -> line.startsWith("Round " + round)));
    }
}
