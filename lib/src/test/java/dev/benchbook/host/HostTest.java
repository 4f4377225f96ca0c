package dev.benchbook.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Moment;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.process.Affinity;
import dev.benchbook.process.Libc;
import dev.benchbook.process.Pid;
import dev.benchbook.store.StoredFile;
import dev.benchbook.system.HostChanges;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.NamedSystem;
import dev.benchbook.system.PlannedPages;
import dev.benchbook.system.ProcessView;
import dev.benchbook.system.postgres.PostgresKind;
import dev.benchbook.text.Json;
import dev.benchbook.text.Units;
import dev.benchbook.treatment.Cpus;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.treatment.Numa;
import dev.benchbook.treatment.Quiet;
import dev.benchbook.treatment.Treatment;
import dev.benchbook.treatment.VariantTreatments;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Machines that we lack, as files under a root of their own. */
class HostTest extends ExperimentFixture {
    private static final String POOL = "/sys/kernel/mm/hugepages/hugepages-2048kB/";
    private static final String GOVERNOR = "/sys/devices/system/cpu/cpufreq/policy0/scaling_governor";

    private Host host;

    private void put(String path, Object content) throws IOException {
        Files.createDirectories(host.file(path).getParent());
        Files.writeString(host.file(path), content + "\n");
    }

    @BeforeEach
    void twoNodes() throws IOException {
        host = new Host(folder);
        put("/proc/meminfo", "MemTotal: 8388608 kB\nMemAvailable: 4194304 kB\nHugepagesize: 2048 kB");
        put("/proc/self/status", "Cpus_allowed_list:\t0-3\nMems_allowed_list:\t0-1");
        put("/sys/devices/system/node/has_memory", "0-1");
        put("/sys/devices/system/node/node0/cpulist", "0-1");
        put("/sys/devices/system/node/node1/cpulist", "2-3");
        put(POOL + "nr_hugepages", 100);
        put(POOL + "free_hugepages", 60);
        put(POOL + "resv_hugepages", 50);
        put(GOVERNOR, "powersave");
    }

    private static VariantTreatments treated(Treatment... treatments) {
        return new VariantTreatments(Stream.of(treatments).map(Treatment::spec).toList());
    }

    private LaunchPlan plan(Treatment... treatments) {
        return treated(treatments)
                .addTo(new NamedSystem<>(new PostgresKind(), Postgres.find().spec()).plan(host));
    }

    /** A process on CPUs 0 and 1 whose mapping has these pages on each node. */
    private record OnNodes(String pages) implements ProcessView {
        @Override
        public String procFile(String name) {
            return name.equals("status") ? "Cpus_allowed_list: 0-1" : "1000 default N0=9\n7f00 bind " + pages;
        }

        @Override
        public String environ() {
            return "";
        }

        @Override
        public Mapping memory() {
            return new Mapping(0x7f00, 4096, true, "", 4096, false, 4096, 0, false, false);
        }
    }

    @Test
    void aFieldsNameIsAWholeWordAtTheStartOfALine() {
        String entry = "SwapPss: 1 kB\nPss_Dirty: 2 kB\nPss: 3 kB\n";
        assertThat(Host.amountOf(entry, "Pss")).hasValue(3072L);
        assertThat(Host.amountOf(entry, "SwapPss")).hasValue(1024L);
        assertThat(Host.amountOf(entry, "Dirty")).isEmpty();
        assertThat(Host.amountOf(entry, "Rss")).isEmpty();
    }

    @Test
    void theRealMachinesFilesAreReadWhole() {
        assertThat(Host.LOCAL.spareMemory()).isPositive();
        assertThat(Host.LOCAL.cpus()).isNotEmpty();
        assertThat(Host.LOCAL.read("/proc/sys/kernel/ostype")).contains("Linux");
    }

    @Test
    void aPoolThatDoesNotGrowIsPutBackWithTheLinesForBoot() {
        HugePagePool pool = new HugePagePool(host, 2 * Units.MB, null);
        try (Journal journal = Journal.open()) {
            assertThatThrownBy(() -> pool.provide(journal, 30))
                    .hasMessageContainingAll(
                            "only 10 could be reserved", "vm.nr_hugepages = 120", "hugepagesz=2M hugepages=120");
            assertThat(pool.size()).isEqualTo(100);
        }
    }

    @Test
    void memoryAndCgroupsLimitAReservation() throws IOException {
        HugePagePool pool = new HugePagePool(host, 2 * Units.MB, null);
        pool.check(1000);
        assertThatThrownBy(() -> pool.check(2000)).hasMessageContaining("memory to spare");
        put("/proc/self/cgroup", "0::/jobs/one");
        put("/sys/fs/cgroup/jobs/memory.max", Units.GB);
        assertThatThrownBy(() -> pool.check(1000)).hasMessageContaining("memory to spare");
        put("/sys/fs/cgroup/jobs/hugetlb.2MB.max", 8 * Units.MB);
        assertThatThrownBy(() -> pool.check(5)).hasMessageContaining("cgroup allows 4 more");
        assertThat(new Machine(host).toString())
                .contains("4 pages of 2 MB left", "2 (CPUs 0-1 | 2-3)", "frequency scaling");
    }

    @Test
    void aNodesPoolGrowsPastTheReservationsThatMayBeItsOwn() throws IOException {
        String own = "/sys/devices/system/node/node1/hugepages/hugepages-2048kB/";
        put(own + "nr_hugepages", 7);
        put(own + "free_hugepages", 5);
        assertThat(new HugePagePool(host, 2 << 20, 1).sizeFor(20)).isEqualTo(7 - 5 + 50 + 20);
    }

    @Test
    void numaPlacementIsWorkedOutAndProved() throws IOException {
        assertThat(plan(Numa.remote()).process().affinity()).isEqualTo(new Affinity(List.of(0, 1), List.of(1), false));
        assertThat(plan(Cpus.server(3), Numa.local()).process().affinity().nodes())
                .containsExactly(1);
        BiPredicate<Treatment, String> holds = (treatment, pages) ->
                treated(treatment).verify(plan(treatment), new OnNodes(pages), Moment.BEFORE).stream()
                        .allMatch(Evidence::holds);
        assertThat(List.of(holds.test(Numa.remote(), "N1=90"), holds.test(Numa.interleaved(), "N0=45 N1=44")))
                .containsOnly(true);
        assertThat(List.of(holds.test(Numa.remote(), "N0=5 N1=90"), holds.test(Numa.interleaved(), "N0=90 N1=2")))
                .containsOnly(false);
        put("/sys/devices/system/node/has_memory", "0");
        assertThatThrownBy(() -> new HostChanges(plan(Numa.remote()), 1).check())
                .hasMessageContaining("needs two nodes");
    }

    @Test
    void theQuietPresetRestoresWhatItReadAndWhatTheGovernorOverwrote() throws IOException {
        String preference = GOVERNOR.replace("scaling_governor", "energy_performance_preference");
        put(preference, "balance_power");
        try (Journal journal = Journal.open()) {
            new HostChanges(plan(Quiet.machine()), 1).apply(journal, _ -> {});
            assertThat(host.setting(GOVERNOR)).contains("performance");
            put(preference, "performance"); // as the driver does
        }
        assertThat(host.setting(GOVERNOR)).contains("powersave");
        assertThat(host.setting(preference)).contains("balance_power");
    }

    @Test
    void pagesThatLinuxAddsOnDemandNeedNoChange() throws IOException {
        put(POOL + "nr_overcommit_hugepages", 25);
        put(POOL + "surplus_hugepages", 5);
        HugePagePool pool = new HugePagePool(host, 2 * Units.MB, null);
        try (Journal journal = Journal.open()) {
            pool.provide(journal, 30);
            assertThat(host.number(POOL + "nr_hugepages")).contains(100L);
            assertThatThrownBy(() -> pool.provide(journal, 31)).hasMessageContaining("only 10 could be reserved");
        }
    }

    @Test
    void aDeadOwnersPagesComeOffThePoolsPresentSizeAndItsDraftsGo() throws IOException {
        Path journal = JournalReplay.newJournalFile();
        List<Path> drafts = List.of(Path.of(journal + ".part"), folder.resolve("trial-0001-000.json.part"));
        StoredFile.write(
                journal,
                new Journal.Content(
                        JournalReplay.boot(),
                        new Pid(1, -1),
                        List.of(
                                new Undo.Drafts(folder.toString()),
                                new Undo.AddedPages(folder.toString(), 2 * Units.MB, null, 7),
                                new Undo.AddedPages(folder.toString(), 2 * Units.MB, null, 7))));
        for (Path draft : drafts) {
            Files.writeString(draft, "{");
        }
        JournalReplay.restore();
        JournalReplay.restore();
        assertThat(host.number(POOL + "nr_hugepages")).contains(86L);
        assertThat(drafts).noneMatch(Files::exists);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void restoreSparesAReusedPidAndAnEarlierBootsSettings(boolean sameBoot) throws IOException {
        Process bystander = new ProcessBuilder("sleep", "600").start();
        try {
            Pid now = Pid.of(bystander.pid()).orElseThrow();
            Path scratch = Files.createDirectory(folder.resolve("scratch"));
            Path journal = JournalReplay.newJournalFile();
            StoredFile.write(
                    journal,
                    new Journal.Content(
                            sameBoot ? JournalReplay.boot() : "earlier",
                            new Pid(now.number(), 1),
                            List.of(
                                    new Undo.HostSetting(folder.toString(), GOVERNOR, "ondemand"),
                                    new Undo.Folder(scratch.toString()),
                                    new Undo.Started(
                                            sameBoot ? new Pid(now.number(), now.startTicks() - 1) : now,
                                            Libc.SIGKILL,
                                            0))));
            JournalReplay.restore();
            assertThat(now.alive()).isTrue();
            assertThat(host.setting(GOVERNOR)).contains(sameBoot ? "ondemand" : "powersave");
            assertThat(List.of(scratch, journal)).noneMatch(Files::exists);
        } finally {
            bystander.destroy();
        }
    }

    @Test
    void restoreLeavesALivingOwnersChangesAlone() {
        try (Journal journal = Journal.open()) {
            Path scratch = journal.scratch(folder).path();
            JournalReplay.restore();
            assertThat(scratch).exists();
        }
    }

    @Test
    void aJournalOfFormatOneIsUnderstood() throws IOException {
        String pending = """
                [{"kind": "Knob", "root": "/", "path": "/p", "value": "1"}, {"kind": "Folder", "path": "/f"},
                 {"kind": "Started", "pid": {"number": 7, "startTicks": 1}, "signal": 9, "since": 0},
                 {"kind": "Queued", "name": "n"}]""";
        assertThat(Json.MAPPER.readValue(pending, Undo[].class))
                .extracting(Undo::toString)
                .containsExactly(
                        "set /p back to 1", "removed /f", "ended process 7", "cancelled the Slurm jobs named n");
    }

    @ParameterizedTest
    @CsvSource({
        "untreated 2MB, no no",
        "off 2MB, yes yes",
        "2MB off, yes yes",
        "untreated off 2MB, no yes no",
        "2MB 2MB, no no"
    })
    void explicitPagesRuleOutTransparentOnesOnlyAsTheBaselineDoes(String variants, String ruledOut) {
        List<LaunchPlan> block = Stream.of(variants.split(" "))
                .map(pages -> pages.equals("untreated")
                        ? plan()
                        : plan(pages.equals("off") ? HugePages.off() : HugePages.of(pages)))
                .toList();

        assertThat(block)
                .map(plan -> new PlannedPages(plan)
                                .alignedWith(block)
                                .process()
                                .affinity()
                                .noTransparentPages()
                        ? "yes"
                        : "no")
                .containsExactly(ruledOut.split(" "));
    }
}
