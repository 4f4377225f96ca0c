package dev.benchbook.treatment;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.host.Host;
import dev.benchbook.launch.OwnWorker;
import dev.benchbook.workload.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class CustomTest extends LeakCheckingFixture {
    private Path marker() {
        return folder.resolve("marker");
    }

    private Custom marking() {
        return Custom.named("marker").apply("touch " + marker()).verify("test -e " + marker());
    }

    private Experiment experiment() {
        return Experiment.of("custom")
                .workload(Program.shell("test -e " + marker() + " && echo 2 || echo 1")
                        .metric("seen", "", "(\\d)"))
                .baseline("A")
                .warmup(Duration.ZERO)
                .measure(ofMillis(10))
                .rounds(2);
    }

    @Test
    void itHoldsDuringItsOwnTrialsOnly() {
        Experiment experiment = experiment().variant("B", marking().undo("rm " + marker()));
        assertThat(experiment.plan().toString()).contains("run touch");
        Results results = experiment.run();
        assertThat(results.compare("B").ratio()).isCloseTo(2, within(1e-9));
        assertThat(results.method()).contains("different machine-wide settings");
        assertThat(found(results, "A", "marker")).hasSize(4).containsOnly("not in effect");
        assertThat(marker()).doesNotExist();
    }

    @Test
    void aChangeThatWasThereAlreadyIsKeptAndIsNoComparison() throws IOException {
        Files.createFile(marker());
        assertThat(experiment()
                        .variant("B", marking().undo("rm " + marker()))
                        .run()
                        .compare("B")
                        .toString())
                .contains("it asked for not in effect, and found in effect");
        assertThat(marker()).exists();
    }

    @Test
    @OwnWorker
    void eachCommandThatFailsIsReported() {
        Results results = experiment()
                .variant("refused", marking().apply("echo not allowed; false").undo("true"))
                .variant("no effect", marking().apply("true").undo("true"))
                .run();
        assertThat(results.compare("refused").toString()).contains("was not run", "not allowed");
        assertThat(results.compare("no effect").toString()).contains("asked for in effect, and found not in effect");
        assertThatThrownBy(() ->
                        experiment().variant("B", marking().undo("exit 7")).run())
                .hasMessageContaining("Could not undo \"marker\"");
    }

    @Test
    @OwnWorker
    void itIsUndoneIfTheWorkerIsKilled() {
        Thread.ofPlatform()
                .start(new FutureTask<>(experiment()
                        .workload(Program.of("sleep", "600"))
                        .everywhere(marking().undo("rm " + marker()))
                        .timeout(ofSeconds(3))::run));
        killWorkerOnceMarked();
    }

    @Test
    @OwnWorker
    void anApplyThatIsUnderWayIsEndedBeforeItIsUndone() {
        Thread.ofPlatform()
                .start(new FutureTask<>(experiment()
                        .everywhere(marking()
                                .apply("touch " + marker() + "; sleep 654; touch " + marker())
                                .undo("rm " + marker()))::run));
        killWorkerOnceMarked();
        assertThat(ProcessHandle.allProcesses())
                .noneMatch(process -> process.info().commandLine().orElse("").contains("sleep 654"));
    }

    private void killWorkerOnceMarked() {
        await().atMost(ofMinutes(1)).until(() -> Files.exists(marker()));
        ProcessHandle.current()
                .children()
                .filter(child -> Host.LOCAL
                        .read("/proc/" + child.pid() + "/cmdline")
                        .orElse("")
                        .contains("WorkerMain"))
                .forEach(ProcessHandle::destroyForcibly);
        await().atMost(ofMinutes(1)).untilAsserted(() -> {
            assertThat(marker()).doesNotExist();
            nothingIsLeft();
        });
    }
}
