package dev.benchbook.experiment;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.host.Host;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.host.Journal;
import dev.benchbook.host.MachineQueue;
import dev.benchbook.launch.OwnWorker;
import dev.benchbook.testing.WholeMachine;
import dev.benchbook.treatment.Build;
import dev.benchbook.treatment.Cpus;
import dev.benchbook.treatment.Env;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.treatment.Numa;
import dev.benchbook.treatment.RamDrive;
import dev.benchbook.treatment.Setting;
import dev.benchbook.treatment.SharedMemory;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Memory;
import dev.benchbook.workload.Pgbench;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("server")
class ExperimentTest extends LeakCheckingFixture {
    @Test
    void aRunIsSlicedProvedStoredAndFoundAgain() {
        Experiment experiment = brief("whole path")
                .baseline("A", HugePages.off())
                .variant("B", Setting.of("cluster_name", "it's \\ #1"), SharedMemory.sysv())
                .slices(ofMillis(20))
                .rounds(2);
        assertThat(experiment.plan().order()).hasSize(2);
        assertThat(folder).isEmptyDirectory();
        Results first = experiment.runOrLoad();
        assertThat(first.table().stringColumn("method").asList()).hasSize(4).containsOnly("slices");
        assertThat(first.table().doubleColumn("tps").min()).isPositive();
        assertThat(found(first, "B", "cluster_name")).hasSize(4).containsOnly("it's \\ #1");
        assertThat(found(first, "B", "kind of shared memory")).containsOnly("sysv");
        assertThat(first.probe("server").doubleColumn("buffer_hits").min())
                .as("prewarmed")
                .isGreaterThan(99);
        assertThat(first.compare("B", "page_tables").ratio()).isPositive();
        assertThat(List.of(first.chart(), first.timelineChart(), first.latencyChart()))
                .allSatisfy(
                        chart -> assertThat(chart.render().getFirst().data()).containsKey("image/png"));
        assertThat(shown).anyMatch(line -> line.matches("Round 2 of 2.* left"));
        assertThat(experiment.runOrLoad().id()).isEqualTo(first.id());
        assertThat(experiment.run().id()).isGreaterThan(first.id());
        assertThat(Results.list().rowCount()).isEqualTo(2);
    }

    @Test
    void aSeedDecidesTheOrder() {
        Experiment experiment = brief("order")
                .baseline("A")
                .variant("B")
                .variant("C")
                .wholeTrials()
                .rounds(20);
        assertThat(experiment.seed(1).plan().order())
                .isEqualTo(experiment.seed(1).plan().order())
                .isNotEqualTo(experiment.seed(2).plan().order());
        assertThat(experiment.seed(1).plan().order().stream()
                        .map(line -> line.split(": ")[1])
                        .distinct()
                        .count())
                .isGreaterThan(3);
    }

    @Test
    @OwnWorker
    void anInterruptedRunIsFinishedByTheNext() throws InterruptedException {
        Experiment experiment = brief("resume").baseline("A").variant("B").rounds(3);
        FutureTask<Results> first = new FutureTask<>(experiment::run);
        Thread thread = Thread.ofPlatform().start(first);
        await().atMost(ofMinutes(2))
                .pollInterval(ofMillis(10))
                .until(() -> shown.stream().anyMatch(line -> line.startsWith("Round 2")));
        thread.interrupt();
        thread.join();
        nothingIsLeft();
        Results cut = Results.load("resume");
        assertThat(cut.warnings()).anyMatch(text -> text.contains("has not finished"));
        Results finished = experiment.run();
        assertThat(finished.id()).isEqualTo(cut.id());
        assertThat(finished.table().intColumn("round").asList()).containsExactly(1, 1, 2, 2, 3, 3);
        assertThat(finished.table().doubleColumn("tps").get(0))
                .isEqualTo(cut.table().doubleColumn("tps").get(0));
        assertThat(finished.toString()).contains("resumed");
    }

    @Test
    void mistakesAreErrorsBeforeAnythingIsStored() {
        Experiment experiment = brief("mistakes").baseline("A");
        assertThatThrownBy(() ->
                        experiment.variant("B", Setting.of("work_men", "1MB")).run())
                .hasMessageContaining("Did you mean work_mem?");
        assertThatThrownBy(() ->
                        experiment.variant("B", Setting.of("work_mem", "lots")).run())
                .hasMessageContaining("invalid value for parameter \"work_mem\"");
        assertThatThrownBy(() -> experiment
                        .variant("B", HugePages.off(), HugePages.of("2MB"))
                        .run())
                .hasMessageContaining("two treatments");
        List<Integer> many = IntStream.range(0, 200_000).boxed().toList();
        assertThatThrownBy(() -> experiment.sweep("clients", many)).hasMessageContaining("more than 1000 levels");
        assertThatThrownBy(() -> experiment.sweep("x", many, n -> Env.of("X", n)))
                .hasMessageContaining("more than 1000 levels");
        assertThatThrownBy(() -> experiment.variant("A").run()).hasMessageContaining("used twice");
        assertThatThrownBy(() -> experiment.sweep("client", 1, 2).run()).hasMessageContaining("Did you mean clients?");
        assertThatThrownBy(() -> experiment.variant("B", Build.at("/nowhere")).run())
                .hasMessageContaining("does not hold the programs");
        assertThatThrownBy(() -> experiment.workload(Memory.mmap("1MB")).run())
                .hasMessageContaining("without a server");
        assertThatThrownBy(() -> Setting.of("listen_addresses", "*")).hasMessageContaining("private");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void whatTheMachineLacksIsNotRunAndTheRestIs() {
        Results results = brief("lacking")
                .baseline("A")
                .variant("vast", Setting.of("shared_buffers", "7TB"))
                .variant("odd", HugePages.of("3MB"))
                .variant("far", Cpus.server(5000))
                .run();
        assertThat(results.comparisons().stringColumn("verdict").asList()).containsOnly("NOT_RUN");
        assertThat(results.compare("vast").toString()).contains("Lower shared_buffers");
        assertThat(results.table().stringColumn("variant").asList()).containsExactly("A");
    }

    @Test
    @WholeMachine
    void aSettingThatSilentlyDidNotApplyFailsItsTrial() {
        assumeTrue(
                new HugePagePool(Host.LOCAL, HugePagePool.defaultSize(Host.LOCAL), null).usable() == 0,
                "the machine has free huge pages");
        Results results = brief("silent")
                .baseline("try", Setting.of("huge_pages", "try"))
                .variant(
                        "overridden",
                        Jdbc.script("SELECT 1").setup("ALTER ROLE benchbook SET work_mem = '1MB'"),
                        Setting.of("work_mem", "9MB"))
                .run();
        assertThat(results.table().stringColumn("status").asList()).containsExactly("failed", "failed");
        assertThat(found(results, "overridden", "work_mem")).containsExactly("1MB, set by user");
    }

    @Test
    void aSlicedVariantThatWritesMoreIsWarnedOf() {
        Results results = brief("uneven")
                .baseline("reads", Jdbc.selectOnly())
                .variant("writes", Jdbc.simpleUpdate())
                .slices(Duration.ofMillis(100))
                .run();
        assertThat(results.compare("writes").warnings()).anyMatch(text -> text.contains("bytes of WAL"));
    }

    @Test
    void slicesGiveWayWhereTheyWouldMislead() {
        Experiment writes =
                brief("method").workload(Jdbc.simpleUpdate()).baseline("A").rounds(30);
        assertThat(writes.variant("B", Setting.of("wal_compression", "on"))
                        .plan()
                        .toString())
                .contains("differ in wal_compression");
        assertThat(writes.variant("B", RamDrive.wal()).plan().toString()).contains("their storage");
        assertThat(writes.variant("B", Setting.of("work_mem", "9MB")).plan().toString())
                .contains("a pilot measures");
        assertThat(writes.workload(Jdbc.script("SELECT pg_sleep(0.3)"))
                        .variant("B")
                        .rounds(1)
                        .slices(ofMillis(20))
                        .run()
                        .method())
                .contains("whole trials", "waiting off the CPU");
    }

    @ParameterizedTest
    @CsvSource({"1, complete", "0, failed"})
    void eachTrialStartsFromTheSameDataUnlessToldOtherwise(int resetEvery, String second) {
        Experiment once = brief("reset")
                .workload(Pgbench.script("INSERT INTO once VALUES (1)")
                        .setup("CREATE TABLE once (id int PRIMARY KEY)")
                        .transactions(1))
                .warmup(Duration.ZERO)
                .baseline("A")
                .rounds(2);
        Results results = (resetEvery == 0 ? once.neverReset().batched() : once).run();
        assertThat(results.table().stringColumn("status").asList()).containsExactly("complete", second);
        assertThat(results.warnings().stream()
                        .filter(text -> text.matches(".*(never reset|batched).*"))
                        .count())
                .isEqualTo(resetEvery == 0 ? 2 : 0);
    }

    @Test
    @WholeMachine
    void placementsAreProved() {
        assumeTrue(!Host.LOCAL.nodes().isEmpty(), "the kernel has no NUMA support");
        Results results = brief("placed")
                .everywhere(Cpus.client(0))
                .baseline("A", Cpus.server(0), Numa.local(), RamDrive.wal())
                .variant("B", RamDrive.data())
                .run();
        assertThat(results.evidence().stringColumn("subject").asList())
                .contains("CPUs", "client's CPUs", "NUMA nodes", "write-ahead log", "data directory");
        assertThat(results.table().stringColumn("status").asList()).containsExactly("complete", "complete");
    }

    @Test
    void aSecondExperimentWaitsAndSaysForWhom() throws Exception {
        FutureTask<Results> second = new FutureTask<>(brief("second").baseline("A")::run);
        try (MachineQueue place = MachineQueue.join(Instant.now());
                Journal _ = Journal.openAlone("first", place, _ -> {})) {
            Thread.ofPlatform().start(second);
            await().atMost(ofMinutes(1))
                    .until(() -> shown.stream()
                            .anyMatch(line -> line.startsWith("Waiting for the experiment \"first\" of ")));
            assertThat(folder).isEmptyDirectory();
        }
        assertThat(second.get().table().rowCount()).isEqualTo(1);
    }
}
