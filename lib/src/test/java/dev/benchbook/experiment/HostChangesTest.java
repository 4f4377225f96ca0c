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
import dev.benchbook.host.HostSettings;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.host.Journal;
import dev.benchbook.host.Machine;
import dev.benchbook.host.MachineQueue;
import dev.benchbook.postgres.Server;
import dev.benchbook.process.Command;
import dev.benchbook.process.Libc;
import dev.benchbook.testing.WholeMachine;
import dev.benchbook.text.Units;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.treatment.Quiet;
import dev.benchbook.treatment.Reservation;
import dev.benchbook.treatment.SharedMemory;
import dev.benchbook.workload.Memory;
import dev.benchbook.workload.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Experiments that change real host settings. */
@Tag("host")
@WholeMachine
class HostChangesTest extends LeakCheckingFixture {
    @Test
    void aPlanNamesTheMostThatAPoolGrowsBy() {
        assumeTrue(
                Libc.userId() == 0 && new HugePagePool(Host.LOCAL, 2 << 20, null).usable() == 0,
                "needs root, and an empty pool of 2 MB pages");
        assertThat(Experiment.of("growth")
                        .workload(Memory.pointerChase("1MB"))
                        .baseline("2 MB", HugePages.of("2MB"))
                        .sweep("workingSet", "2MB", "32MB", "8MB")
                        .warmup(Duration.ZERO)
                        .measure(Duration.ofSeconds(1))
                        .rounds(1)
                        .plan()
                        .hostChanges())
                .containsExactly("add about 16 huge pages of 2 MB to the pool");
    }

    @Test
    void everyKindOfPageIsProvedAndThePoolsAreAsBefore() {
        assumeRoot();
        Results results = brief("pages")
                .baseline("off", HugePages.off())
                .variant("2 MB", HugePages.of("2MB"))
                .variant("transparent", HugePages.transparent(), Quiet.machine())
                .wholeTrials()
                .run();
        assertThat(found(results, "2 MB", "pages")).hasSize(2).allMatch(text -> text.endsWith("on pages of 2 MB"));
        assertThat(found(results, "transparent", "pages")).hasSize(2).allMatch(text -> text.contains("transparent"));
        assertThat(results.table().stringColumn("status").asList()).containsOnly("complete");
    }

    @Test
    void pagesOfOneGigabyteAreProved() {
        assumeRoot();
        Results results =
                brief("gigabyte").baseline("1 GB", HugePages.of("1GB")).run();
        assumeTrue(!results.toString().contains("too fragmented"), results.toString());
        assertThat(found(results, "1 GB", "pages")).containsExactly("1 GB on pages of 1 GB", "1 GB on pages of 1 GB");
    }

    @Test
    void pagesThatOthersHoldAreLeftAlone() {
        assumeRoot();
        try (Reservation _ = HugePages.reserve("2MB", 30);
                Server other = postgres().set("huge_pages", "on").start()) {
            long size = new HugePagePool(Host.LOCAL, 2 * Units.MB, null).size();
            assertThat(brief("beside")
                            .baseline("2 MB", HugePages.of("2MB"))
                            .run()
                            .table()
                            .stringColumn("status")
                            .asList())
                    .containsExactly("complete");
            assertThat(new HugePagePool(Host.LOCAL, 2 * Units.MB, null).size()).isEqualTo(size);
            assertThat(other.query("SELECT count(*) FROM generate_series(1, 9)")
                            .longColumn(0)
                            .get(0))
                    .isEqualTo(9);
        }
    }

    @Test
    void aSysvSegmentIsRoundedUpAndNeedsItsGroup() {
        assumeRoot();
        Results results = brief(Experiment.of("segment"))
                .workload(Memory.shmget("5MB"))
                .everywhere(HugePages.of("2MB"))
                .baseline("inside")
                .variant("outside", SharedMemory.outsideHugePageGroup())
                .run();
        assertThat(figure(results.table(), "inside", "mapped")).isEqualTo(6 * 1024);
        assertThat(results.compare("outside").toString()).contains("not run", "hugetlb_shm_group");
    }

    @Test
    void aFullDiskLosesOnlyTheRoundInProgress() throws IOException {
        assumeRoot();
        Path results = smallDisk("results", "24k");
        try {
            Experiment experiment = brief(Experiment.of("full"))
                    .workload(Program.of("true"))
                    .measure(ofMillis(10))
                    .baseline("A")
                    .variant("B")
                    .rounds(3);
            assertThatThrownBy(experiment::run).hasMessageContaining("Finished rounds are kept");
            Results cut = Results.load("full");
            assertThat(cut.table().rowCount()).isBetween(2, 5);
            Command.of("mount", "-o", "remount,size=1m", results).attempt().orFail("make room");
            assertThat(experiment.run())
                    .satisfies(all -> assertThat(all.id()).isEqualTo(cut.id()))
                    .extracting(all -> all.table().rowCount())
                    .isEqualTo(6);
        } finally {
            Command.of("umount", results).attempt().orFail("unmount");
        }
    }

    @Test
    void savingOnAFullDiskLeavesTheEarlierFileWhole() throws IOException {
        assumeRoot();
        Results results =
                brief(Experiment.of("saved")).baseline("A", Program.of("true")).run();
        Path small = smallDisk("small", "8k");
        try {
            Path json = Files.writeString(small.resolve("run.json"), "earlier");
            Path png = Files.writeString(small.resolve("run.png"), "earlier");
            assertThatThrownBy(() -> results.save(json)).hasMessageContaining("No space left");
            assertThatThrownBy(() -> results.chart().save(png)).hasMessageContaining("No space left");
            assertThat(small.toFile().listFiles())
                    .hasSize(2)
                    .allSatisfy(file -> assertThat(file).hasContent("earlier"));
        } finally {
            Command.of("umount", small).attempt().orFail("unmount");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"012", "021", "102", "120", "201", "210"})
    void reservationsAreReleasedInAnyOrderAndTheOthersKeepTheirPages(String order) {
        assumeRoot();
        HugePagePool pool = new HugePagePool(Host.LOCAL, 2 * Units.MB, null);
        long free = pool.usable();
        List<Integer> asked = new ArrayList<>(List.of(10, 20, 5));
        List<Reservation> held =
                asked.stream().map(pages -> HugePages.reserve("2MB", pages)).toList();
        for (char which : order.toCharArray()) {
            held.get(which - '0').release();
            asked.set(which - '0', 0);
            assertThat(pool.usable()).isEqualTo(Math.max(free, Collections.max(asked)));
        }
    }

    @Test
    void twoOwnersGiveBackTheirOwnPagesInTheOrderOfAdding() {
        assumeRoot();
        HugePagePool pool = new HugePagePool(Host.LOCAL, 2 * Units.MB, null);
        long size = pool.size();
        try (Journal first = Journal.open();
                Journal second = Journal.open()) {
            pool.provide(first, pool.obtainable() + 10);
            pool.provide(second, pool.obtainable() + 3);
            long both = pool.size();
            first.close();
            assertThat(pool.size()).isBetween(size + 3, both - 10);
        }
    }

    @Test
    void aRunThatWaitedReadsTheMachineAfterTheOtherHasPutItBack() throws Exception {
        assumeRoot();
        String pools = Machine.local()
                .toString()
                .lines()
                .filter(line -> line.startsWith("Huge page pools"))
                .findFirst()
                .orElseThrow();
        FutureTask<Results> second = new FutureTask<>(brief("second").baseline("A", HugePages.transparent())::run);
        try (MachineQueue place = MachineQueue.join(Instant.now());
                Journal first = Journal.openAlone("first", place, _ -> {})) {
            new HostSettings(Host.LOCAL).set(first, "/sys/kernel/mm/transparent_hugepage/shmem_enabled", "always");
            new HugePagePool(Host.LOCAL, 2 * Units.MB, null).provide(first, 77);
            Thread.ofPlatform().start(second);
            await().atMost(ofMinutes(1)).until(() -> shown.stream().anyMatch(line -> line.startsWith("Waiting for")));
        }
        assertThat(statuses(second.get())).containsValue("complete");
        assertThat(second.get().machine().stringColumn("value").asList())
                .contains(pools.substring("Huge page pools".length()).strip());
    }

    private Path smallDisk(String name, String size) throws IOException {
        Path disk = Files.createDirectory(folder.resolve(name));
        assumeTrue(
                Command.of("mount", "-t", "tmpfs", "-o", "size=" + size, "none", disk)
                                .attempt()
                                .status()
                        == 0,
                "this container may not mount a file system");
        return disk;
    }
}
