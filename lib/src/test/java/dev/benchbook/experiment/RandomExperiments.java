package dev.benchbook.experiment;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;

import dev.benchbook.postgres.Postgres;
import dev.benchbook.probe.Probes;
import dev.benchbook.system.service.Service;
import dev.benchbook.treatment.Alignment;
import dev.benchbook.treatment.Allocator;
import dev.benchbook.treatment.Build;
import dev.benchbook.treatment.Cpus;
import dev.benchbook.treatment.Custom;
import dev.benchbook.treatment.Env;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.treatment.Meanwhile;
import dev.benchbook.treatment.Numa;
import dev.benchbook.treatment.Quiet;
import dev.benchbook.treatment.RamDrive;
import dev.benchbook.treatment.Setting;
import dev.benchbook.treatment.SharedMemory;
import dev.benchbook.treatment.Standby;
import dev.benchbook.treatment.Treatment;
import dev.benchbook.workload.FreeSpaceMap;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Memory;
import dev.benchbook.workload.Pgbench;
import dev.benchbook.workload.Program;
import dev.benchbook.workload.Queries;
import dev.benchbook.workload.Recovery;
import dev.benchbook.workload.Workload;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Seeded experiments with every kind of load, treatment and option. */
final class RandomExperiments {
    private static final List<String> TEXTS = List.of(
            "SELECT 1",
            "SELECT '\"\"\"\"', '\\u000a \\'\n  -- größe 😀\n\nFROM t\n",
            "\tSELECT 2 \r\n, 3\u2003\n\u000b\u0085\u2028x",
            "SELECT 'a'\n  , \"b\"",
            "SELECT 4 -- " + "😀".repeat(30_000) + "x" + "😀".repeat(10_000));

    private final Random random = new Random(30);

    @SafeVarargs
    private <T> T any(T... values) {
        return values[random.nextInt(values.length)];
    }

    private String text() {
        return TEXTS.get(random.nextInt(TEXTS.size()));
    }

    @SafeVarargs
    private <T> T some(T start, UnaryOperator<T>... changes) {
        T value = start;
        for (UnaryOperator<T> change : changes) {
            value = random.nextInt(3) == 0 ? change.apply(value) : value;
        }
        return value;
    }

    private Pgbench pgbench() {
        return some(
                any(
                        Pgbench.tpcb(),
                        Pgbench.script(text()).weight(2),
                        Pgbench.mix(Pgbench.selectOnly().weight(3), Pgbench.simpleUpdate())),
                one -> one.scale(7),
                one -> one.setup(text()),
                one -> one.param("p", any("007", "1.50", "2.5", "true", "9876543210")),
                one -> one.partitions(3, any("hash", "range")),
                one -> one.fillfactor(90),
                one -> one.threads(2),
                one -> one.protocol("prepared"),
                one -> one.rate(12.5),
                Pgbench::reconnect,
                one -> one.maxTries(3),
                one -> one.transport("tcp"));
    }

    private Jdbc jdbc() {
        return some(
                any(
                        Jdbc.tpcc(),
                        Jdbc.selectOnly(),
                        Jdbc.script("SELECT :a, :b", Map.of("a", 1, "b", new BigDecimal("1.50")))),
                one -> one.clients(3),
                one -> one.protocol("simple"),
                one -> one.maxTries(1));
    }

    private Program program() {
        return some(
                any(Program.shell("echo {n}\necho \"$n\""), Program.of("echo", "{n}", "", "a b")),
                one -> one.directory(Path.of("/srv/a b")),
                one -> any(one.input(text()), one.input(Path.of("in"))),
                one -> one.prepare("make"),
                one -> one.before("sync"),
                one -> one.warmupRuns(2),
                one -> one.allowExit(IntStream.rangeClosed(1, any(2, 20)).toArray()),
                Program::outputMayDiffer,
                one -> one.metric("a", "s", "a=(\\d+)").lowerIsBetter(),
                one -> one.metric("b", "", "(.)"));
    }

    private Queries queries() {
        return some(
                Queries.of("q1", text()).and("q, 2", "SELECT :n"),
                one -> one.before("SET a.b = 1"),
                one -> one.before("q1", text()),
                one -> one.setup(text()),
                one -> one.scale(2),
                Queries::cold,
                Queries::outputMayDiffer);
    }

    /** No two decide the same thing. */
    private List<Treatment> treatments() {
        List<Treatment> all = new ArrayList<>(List.of(
                any(HugePages.off(), HugePages.of("1GB"), HugePages.transparent(), HugePages.transparent("64kB")),
                HugePages.code(),
                Setting.of("work_mem", "5MB"),
                Env.of("A", "x\ny"),
                Alignment.bufferDescriptors(32),
                any(Alignment.malloc(64), Alignment.malloc(64, 16)),
                Allocator.of("libjemalloc.so.2"),
                Numa.interleaved(),
                Cpus.server(0, 1),
                Cpus.client(1),
                any(RamDrive.wal(), RamDrive.data()),
                SharedMemory.sysv(),
                SharedMemory.premapped(),
                SharedMemory.outsideHugePageGroup(),
                Quiet.machine(),
                Custom.named("c").apply("a").verify("v").undo("u"),
                Meanwhile.sql(text()).every(ofMillis(1500)),
                Meanwhile.oldSnapshot(),
                Meanwhile.idleConnections(3),
                Meanwhile.load(jdbc()),
                Standby.synchronous().set("recovery_prefetch", "on"),
                Build.at("/opt/pg/bin")));
        Collections.shuffle(all, random);
        return all;
    }

    private Treatment[] take(List<Treatment> from) {
        return Stream.generate(from::removeLast).limit(random.nextInt(3)).toArray(Treatment[]::new);
    }

    private Experiment design(int kind) {
        Postgres server = some(
                any(Postgres.find(), Postgres.at("/opt/pg")),
                one -> one.set("port_x", 5),
                one -> one.set("search_path", "a, \"b\""),
                one -> one.initdb("--data-checksums"));
        Experiment onServer = Experiment.of("e", server);
        return switch (kind % 9) {
            case 0 -> variants(onServer, this::pgbench).sweep("clients", 1, 4);
            case 1 -> variants(onServer, this::jdbc).sweep("rate", 100, 250.5);
            case 2 -> variants(onServer, this::queries).sweep("n", "x y", 2).sweep("cold", false, true);
            case 3 -> variants(Experiment.of("e"), this::program).sweep("n", "01", "b");
            case 4 ->
                variants(onServer, () -> some(Recovery.after(pgbench().transactions(3_000_000_000L)), Recovery::cold));
            case 5 ->
                variants(
                        onServer,
                        () -> some(
                                any(FreeSpaceMap.old(), FreeSpaceMap.current()),
                                FreeSpaceMap::byPgbench,
                                one -> one.blocks(9),
                                one -> one.clients(2)));
            case 6 ->
                variants(
                        Experiment.of("e"),
                        () -> any(
                                Memory.pointerChase("1MB"),
                                Memory.shmget("2MB"),
                                Memory.mmap("1GB"),
                                Memory.adjacentRecords()
                                        .stride(128)
                                        .fields(8, 72)
                                        .offset(8)));
            case 7 ->
                variants(
                                Experiment.of(
                                        "e",
                                        Service.of("server", "{port}", "{m}").readyWhen("true")),
                                this::program)
                        .sweep("m", 1, 2);
            default ->
                onServer.workload(pgbench())
                        .sweep("clients", List.of(1, 2), n -> Setting.of("a", n))
                        .sweep("scale", 1, 2);
        };
    }

    private Experiment variants(Experiment start, Supplier<Workload> load) {
        List<Treatment> left = treatments();
        return some(
                start.workload(load.get()).baseline("A \"1\"", take(left)).variant("B", take(left)),
                one -> one.variant("C", load.get(), take(left)),
                one -> one.everywhere(take(left)),
                one -> one.factor(Factor.of("f").level("x", take(left)).level("y", take(left))));
    }

    /** Its kind of load follows from the number. */
    Experiment experiment(int kind) {
        Experiment design = design(kind);
        return some(
                any(
                        design,
                        design.within(ofMinutes(900)),
                        design.within(ofMinutes(900)).atLeast(4).gate(0.02),
                        design.untilPrecision(0.01, ofSeconds(90)),
                        design.batched()),
                one -> one.warmup(any(Duration.ZERO, ofSeconds(2))),
                one -> one.measure(ofNanos(1_500_000_001)),
                one -> one.rounds(5),
                one -> one.margin(0.02),
                one -> one.headline("cpu"),
                one -> one.seed(random.nextLong()),
                one -> one.slices(ofMillis(40)),
                Experiment::wholeTrials,
                one -> one.prewarm(false),
                one -> any(one.resetEvery(3), one.neverReset()),
                one -> one.timeout(ofSeconds(7)),
                one -> one.probes(Probes.WAITS, Probes.GC));
    }
}
