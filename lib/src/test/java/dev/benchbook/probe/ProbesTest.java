package dev.benchbook.probe;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.engine.slice.Clock;
import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Readings;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.process.ChildProcess;
import dev.benchbook.process.Command;
import dev.benchbook.testing.Onlooker;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.Units;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Memory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tech.tablesaw.api.Table;

class ProbesTest extends ExperimentFixture {
    /** Asks the tool itself, so that a probe which wrongly calls it unavailable fails its test. */
    private static void assumeTool(String... argv) {
        Command.Finished tried = Command.of(List.of(argv)).attempt();
        assumeTrue(
                tried.status() == 0, argv[0] + " is not installed, or this account may not use it: " + tried.output());
    }

    private static void assumePerf() {
        assumeTool("perf", "stat", "--event=page-faults", "true");
    }

    private static Experiment lockedAgainstFree(Postgres postgres) {
        return brief(Experiment.of("probes", postgres))
                .measure(ofSeconds(1))
                .slices(ofMillis(200))
                .baseline(
                        "free",
                        Jdbc.script("SELECT count(*) FROM generate_series(1, 2000)")
                                .clients(2))
                .variant(
                        "locked",
                        Jdbc.script("SELECT pg_advisory_xact_lock(1), pg_sleep(0.001)")
                                .clients(2));
    }

    @Test
    @Tag("server")
    void waitsAndWalBelongToTheVariantThatCausedThem() {
        Results results = lockedAgainstFree(postgres().set("synchronous_commit", "off"))
                .variant("writing", Jdbc.simpleUpdate())
                .probes(Probes.WAITS, Probes.COUNTERS)
                .run();
        assertThat(results.method()).contains("slices");
        Table waits = results.probe("waits");
        assertThat(waits.where(waits.stringColumn("label").isEqualTo("Lock:advisory"))
                        .stringColumn("variant")
                        .asList())
                .containsExactly("locked");
        assertThat(figure(results.probe("server"), "writing", "wal")).isGreaterThan(100);
        assertThat(figure(results.probe("server"), "free", "wal")).isLessThan(100);
        String tried = Command.of("perf", "stat", "-x;", "--event=instructions", "true")
                .attempt()
                .output();
        if (tried.matches("(?s)(.*\n)?\\d+;.*")) {
            assertThat(results.figures("free", "instructions")[0]).isGreaterThan(100_000);
        } else {
            assertThat(results.probe("counters").columnNames()).containsExactly("unavailable");
            assertThatThrownBy(() -> results.compare("locked", "ipc"))
                    .hasMessageContaining("counters probe was unavailable");
        }
    }

    @Test
    @Tag("server")
    void aProfileShowsEachVariantsOwnFunctions() {
        assumePerf();
        Set<String> profiled = ConcurrentHashMap.newKeySet();
        Results results = Onlooker.during(
                () -> lockedAgainstFree(postgres()).probes(Probes.PROFILE).run(),
                () -> profiled.addAll(titlesUnderPerf()));
        assertThat(profiled)
                .as("the load connects by a socket, and Benchbook itself over TCP")
                .anyMatch(title -> title.contains("[local]"))
                .noneMatch(title -> title.contains("127.0.0.1"));
        Table stacks = results.probe("profile");
        assertThat(stacks.columnNames()).as(results.warnings().toString()).contains("label");
        assertThat(stacks.where(stacks.stringColumn("label").containsString("ExecMakeTableFunctionResult"))
                        .stringColumn("variant")
                        .asSet())
                .containsExactly("free");
        assertThat(results.flameGraph("free").render().getFirst().data().get("image/svg+xml"))
                .contains(">PostgresMain<");
        assertThat(results.differentialFlameGraph("locked").toString()).contains("against free");
    }

    @Test
    @Tag("host")
    void tracedLockWaitsBelongToTheVariantThatWaited() {
        Optional<String> packaged = packagedPostgres();
        assumeTrue(packaged.isPresent(), "Debian's PostgreSQL, which has trace probes, is not installed");
        assumeRoot();
        assumeTool("bpftrace", "--version");
        Results results = lockedAgainstFree(Postgres.at(packaged.get()))
                .probes(Probes.LOCKS)
                .run();
        Table locks = results.probe("locks");
        assertThat(locks.columnNames()).as(results.warnings().toString()).contains("label");
        assertThat(locks.where(locks.stringColumn("label").isEqualTo("Lock"))
                        .stringColumn("variant")
                        .asList())
                .containsExactly("locked");
    }

    @Test
    void perfCountsTheEventsOfARealProcess() {
        assumePerf();
        try (Journal journal = Journal.open();
                ChildProcess busy =
                        Command.of("sh", "-c", "while :; do sleep 0.01; done").start(journal)) {
            Probe probe = new CounterProbe(
                    journal,
                    () -> List.of(busy.pid().number()),
                    new VariantClock(Clock.SYSTEM),
                    List.of("page-faults"),
                    "amd64",
                    64);
            probe.beginMeasuring();
            probe.resume();
            LockSupport.parkNanos(ofMillis(300).toNanos());
            probe.record(0);
            probe.pause();
            assertThat(probe.end(Readings.NONE, new LoadTotals(1, 1, LoadTotals.Client.NONE))
                            .metric("page_faults")
                            .orElseThrow()
                            .value())
                    .isPositive();
        }
    }

    private Readings counted(String architecture, String output) {
        Readings.Builder builder = new Readings.Builder("counters");
        new CounterProbe(null, List::of, new VariantClock(Clock.SYSTEM), CounterProbe.HARDWARE, architecture, 64)
                .read(folder, output, builder, 10, 1);
        return builder.build();
    }

    /** The big cores ran 600 instructions in three quarters of the time, and the small ones 100 in the rest. */
    @Test
    void aHybridCpusCountsAreWeightedAndWhatWasNotCountedIsMissing() {
        Readings readings = counted("amd64", """
                1.0;800;;cpu_core/instructions/;750;75.00;;
                1.0;400;;cpu_atom/instructions/;250;25.00;;
                1.0;350;;cpu_core/cycles/;1000;100.00;;
                1.0;<not counted>;;cpu_atom/cycles/;0;0.00;;
                1.0;<not supported>;;dTLB-load-misses;0;100.00;;
                1.0;20;;cache-misses;1;100.00;;
                """);
        assertThat(readings.metric("instructions").orElseThrow().value()).isEqualTo(70);
        assertThat(readings.metric("ipc").orElseThrow().value()).isEqualTo(2);
        assertThat(readings.metric("memory_bandwidth")).isPresent();
        assertThat(readings.metric("dtlb_load_misses")).isEmpty();
        assertThat(readings.unavailable().get("counters")).contains("dTLB-load-misses");
        assertThat(readings.warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"cache-misses:u", "armv8_pmuv3_0/cache-misses/u", "cpu_core/cache-misses:u/"})
    void userSpaceCountsAreNamedAndArmsMissesAreNoBandwidth(String event) {
        Readings readings = counted("aarch64", "1.0;20;;" + event + ";1;100.00;;");
        assertThat(readings.metric("cache_misses").orElseThrow().value()).isEqualTo(2);
        assertThat(readings.metric("memory_bandwidth")).isEmpty();
        assertThat(readings.series("memory_bandwidth")).isEmpty();
        assertThat(readings.unavailable().get("counters")).contains("level 1 cache");
        assertThat(readings.warnings()).singleElement().asString().contains("user space only");
    }

    /** The variant has the first half of each second of wall time. */
    @Test
    void theBandwidthsTimelineIsInTheVariantsOwnSeconds() {
        AtomicLong now = new AtomicLong();
        VariantClock clock = new VariantClock(now::get);
        for (int second = 0; second < 4; second++) {
            clock.start();
            now.addAndGet(Window.SECOND / 2);
            clock.stop();
            now.addAndGet(Window.SECOND / 2);
        }
        String output = IntStream.rangeClosed(1, 4)
                .mapToObj(second ->
                        second + ".0;" + second * Units.MB / Host.LOCAL.cacheLine() + ";;cache-misses;1;100.00;;")
                .collect(joining("\n"));
        Readings.Builder builder = new Readings.Builder("counters");
        new CounterProbe(null, List::of, clock, CounterProbe.HARDWARE, "amd64", 64)
                .read(folder, output, builder, 10, 2);
        assertThat(builder.build().series("memory_bandwidth").orElseThrow().measured())
                .containsExactly(3.0, 7.0);
    }

    @Test
    void anOldBpftraceInAContainerIsUnavailable() {
        assertThatThrownBy(() -> LockProbe.checkNamespace("pid:[4026532999]", "bpftrace v0.17.0\n"))
                .isInstanceOf(Unavailable.class)
                .hasMessageContaining("0.23 or newer");
        LockProbe.checkNamespace("pid:[4026532999]", "bpftrace v0.23.5\n");
        LockProbe.checkNamespace("pid:[4026531836]", "bpftrace v0.17.0\n");
    }

    @Test
    void aProbeThatCannotRunIsNamedBeforeAnythingIsMeasured() {
        Experiment experiment = brief(Experiment.of("no server"))
                .workload(Memory.pointerChase("8kB"))
                .baseline("A")
                .probes(Probes.WAITS);
        assertThat(experiment.plan().toString()).contains("without the waits probe. It needs a PostgreSQL server");
    }

    @Test
    void stealIsNotCountedAsBusyTime() throws IOException {
        Path stat = Files.createDirectory(folder.resolve("proc")).resolve("stat");
        Probe probe = new MachineProbe(new Host(folder));
        Files.writeString(stat, "cpu  0 0 0 0 0 0 0 0\n");
        probe.resume();
        Files.writeString(stat, "cpu  60 0 10 20 0 0 0 10\n");
        probe.record(0);
        probe.pause();
        Readings readings = probe.end(Readings.NONE, new LoadTotals(1, 1, LoadTotals.Client.NONE));
        assertThat(readings.metric("cpu_busy").orElseThrow().value()).isEqualTo(70);
        assertThat(readings.metric("cpu_steal").orElseThrow().value()).isEqualTo(10);
        assertThat(readings.metric("disk_read")).isEmpty();
    }

    private static List<String> titlesUnderPerf() {
        return ProcessHandle.current()
                .descendants()
                .flatMap(process -> process.info().arguments().stream().flatMap(Arrays::stream))
                .filter(argument -> argument.startsWith("--pid="))
                .flatMap(argument ->
                        Stream.of(argument.substring("--pid=".length()).split(",")))
                .flatMap(pid -> QuietFiles.read(Path.of("/proc", pid, "cmdline")).stream())
                .toList();
    }
}
