package dev.benchbook.launch;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Fact;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.run.TrialMethod;
import dev.benchbook.store.Store;
import dev.benchbook.testing.Traces;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.treatment.Env;
import dev.benchbook.treatment.Setting;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Pgbench;
import dev.benchbook.workload.Program;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tech.tablesaw.api.Table;

@OwnWorker
class JobTest extends ExperimentFixture {
    private final List<Job> jobs = new ArrayList<>();

    private Job submit(Experiment experiment) {
        jobs.add(experiment.submit());
        return jobs.getLast();
    }

    @AfterEach
    void forget() {
        jobs.forEach(Job::forget);
    }

    @Test
    @Tag("server")
    void aJobIsNobodysChildAndIsListedWatchedAndLoadedFromAnotherFolder() {
        Job job = submit(brief("detached").baseline("A").variant("B"));
        assertThat(ProcessHandle.current()
                        .descendants()
                        .filter(child -> child.info().command().orElse("").endsWith("/java")))
                .isEmpty();
        System.setProperty("benchbook.results", folder.resolve("elsewhere").toString());
        assertThat(Job.of("detached").watch().table().rowCount()).isEqualTo(2);
        Table list = Job.list();
        assertThat(list.where(list.stringColumn("id").isEqualTo(job.id())).getString(0, "status"))
                .isEqualTo("finished");
        assertThat(job.load().name()).isEqualTo("detached");
    }

    @Test
    @Tag("server")
    void aCancelledJobLeavesNothing() {
        List<String> before = Traces.all();
        Job job = submit(
                brief("cancelled").workload(Pgbench.selectOnly()).baseline("A").measure(ofMinutes(10)));
        await().atMost(ofMinutes(1)).until(() -> job.status().contains("Round 1"));
        assertThatThrownBy(job::load).hasMessageContaining("still running");
        job.cancel();
        assertThat(job.status()).isEqualTo("cancelled");
        assertThat(Traces.all()).isEqualTo(before);
    }

    @Test
    @Tag("server")
    void aJobGetsItsSecretsAndLeavesNoneInItsFiles() {
        String token = "made-up-" + UUID.randomUUID();
        Job job = submit(brief(Experiment.of("secret"))
                .workload(Program.shell("echo ${#API_TOKEN}").metric("length", "", "(\\d+)"))
                .baseline("A", Env.of("API_TOKEN", token)));
        assertThat(job.watch().figures("A", "length")).containsExactly(token.length());
        assertThat(FileUtils.listFiles(DetachedWorker.of(job.id()).folder().toFile(), null, true))
                .isNotEmpty()
                .noneMatch(file -> file.getName().endsWith(".sealed")
                        || QuietFiles.read(file.toPath()).orElseThrow().contains(token));
    }

    @Test
    @Tag("server")
    void aMistakeIsAnErrorAtOnce() {
        assertThatThrownBy(() -> submit(brief("wrong").baseline("A", Setting.of("work_men", 1))))
                .hasMessageContaining("work_mem");
    }

    @Test
    void partsFromUnlikeNodesAreMergedAndFlagged() {
        Variant only = new Variant(
                "A",
                null,
                List.of(new Variant.Level("variant", "A")),
                List.of(),
                Jdbc.tpcb().spec());
        Definition definition = new Definition(
                "merged", null, List.of(only), Schedule.of(ofSeconds(1), ofSeconds(1), 2), 0.01, List.of());
        List<Run> parts = IntStream.of(2, 1)
                .mapToObj(round -> new Run(
                        new Run.Header(
                                "",
                                Instant.EPOCH,
                                "",
                                "machine " + round,
                                definition,
                                1,
                                List.of(new Fact("CPUs", "" + 8 * round, true)),
                                Map.of(),
                                List.of()),
                        Run.Status.UNKNOWN,
                        List.of(new Trial(
                                round,
                                "A",
                                Instant.EPOCH,
                                TrialMethod.whole(null),
                                null,
                                Trial.Conditions.NONE,
                                Readings.NONE)),
                        List.of()))
                .toList();
        Results results = Results.load("merged", RunMerger.store(parts, "", Store.current()));
        assertThat(results.table().stringColumn("node").asList()).containsExactly("node 2", "node 1");
        assertThat(results.warnings()).anyMatch(text -> text.startsWith("Node 2 differs from node 1 in: CPUs (8)"));
    }
}
