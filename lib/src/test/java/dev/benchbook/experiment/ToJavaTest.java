package dev.benchbook.experiment;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.benchbook.ExperimentFixture;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Definition;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Run;
import dev.benchbook.model.workload.JmhSpec;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.probe.Probes;
import dev.benchbook.system.jvm.BenchmarkCompiler;
import dev.benchbook.system.service.Service;
import dev.benchbook.treatment.Alignment;
import dev.benchbook.treatment.Allocator;
import dev.benchbook.treatment.Build;
import dev.benchbook.treatment.Cpus;
import dev.benchbook.treatment.Custom;
import dev.benchbook.treatment.Env;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.treatment.Jvm;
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
import dev.benchbook.workload.Jmh;
import dev.benchbook.workload.Memory;
import dev.benchbook.workload.Pgbench;
import dev.benchbook.workload.Program;
import dev.benchbook.workload.Queries;
import dev.benchbook.workload.Recovery;
import dev.benchbook.workload.Workload;
import java.math.BigDecimal;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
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
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

/** Seeded experiments are written as cells, which are compiled and run. */
class ToJavaTest extends ExperimentFixture {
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
                one -> one.directory(folder),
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

    private Experiment experiment(int kind) {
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

    private List<Definition> defined(List<String> cells) throws Exception {
        StringBuilder source = new StringBuilder();
        Stream.of("experiment", "workload", "treatment", "postgres", "probe", "source", "system.service")
                .forEach(name -> source.append("import dev.benchbook." + name + ".*;"));
        source.append("import module java.base; import static java.time.Duration.*; public class Written {");
        IntStream.range(0, cells.size())
                .forEach(i -> source.append("public static Experiment cell" + i + "() throws Exception {\n"
                        + cells.get(i) + "return experiment; }\n"));
        Path file = Files.writeString(folder.resolve("Written.java"), source + "}");
        assertThat(javax.tools.ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", file.toString()))
                .isZero();
        try (URLClassLoader loader = new URLClassLoader(
                new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
            List<Definition> definitions = new ArrayList<>();
            for (int i = 0; i < cells.size(); i++) {
                definitions.add(((Experiment) loader.loadClass("Written")
                                .getMethod("cell" + i)
                                .invoke(null))
                        .definition());
            }
            return definitions;
        }
    }

    @Test
    void theCellDefinesTheSameExperiment() throws Exception {
        List<Definition> originals = new ArrayList<>();
        int refusals = 0;
        while (originals.size() < 150) {
            try {
                originals.add(experiment(originals.size()).definition());
            } catch (BenchbookException refused) {
                assertThat(++refusals)
                        .as("designs whose parts do not go together")
                        .isLessThan(100_000);
            }
        }
        List<String> cells = originals.stream().map(Cells::of).toList();
        assertThat(originals.stream()
                        .flatMap(one -> one.variants().stream())
                        .flatMap(one -> one.treatments().stream())
                        .map(TreatmentSpec::subject)
                        .distinct())
                .hasSizeGreaterThanOrEqualTo(22);
        List<Definition> again = defined(cells);
        IntStream.range(0, cells.size())
                .forEach(i -> assertThat(again.get(i).equals(originals.get(i)))
                        .as(StringUtils.abbreviate(cells.get(i), 5000))
                        .isTrue());
    }

    @Test
    void aCellReadsAsItWouldBeTyped() {
        assertThat(Cells.of(Experiment.of("pages", Postgres.find().set("shared_buffers", "1GB"))
                        .workload(Jdbc.selectOnly().scale(50))
                        .baseline("4 kB", HugePages.off())
                        .variant("2 MB", HugePages.of("2MB"))
                        .sweep("clients", 1, 4)
                        .definition()))
                .endsWith("""
                        var experiment = Experiment.of("pages", Postgres.find().set("shared_buffers", "1GB"))
                            .workload(Jdbc.selectOnly().scale(50))
                            .baseline("4 kB", HugePages.off())
                            .variant("2 MB", HugePages.of("2MB"))
                            .sweep("clients", 1, 4)
                            .measure(ofSeconds(8))
                            .rounds(8);
                        """);
    }

    @Test
    void aCellBringsTheFilesThatDifferHereAndOverwritesNone() throws Exception {
        Path schema = Files.writeString(folder.resolve("schema.sql"), "CREATE TABLE mine ();\n");
        Path conf = Files.writeString(folder.resolve("x.conf"), "app.name = 'it''s \\\\'\n");
        Definition original = Experiment.of("e", Postgres.find().conf(conf))
                .workload(Jdbc.script("SELECT 1").setup(schema))
                .baseline("A")
                .definition();
        List<Definition> again = defined(Stream.of("mine", "theirs")
                .map(table ->
                        Cells.of(original, new Run.Input(schema.toString(), "", "CREATE TABLE " + table + " ();\n")))
                .toList());
        assertThat(again.getFirst()).isEqualTo(original);
        Path copy =
                Path.of(((Transactions) again.getLast().variants().getFirst().workload())
                        .data()
                        .setups()
                        .getFirst()
                        .setupFile());
        assertThat(copy).hasContent("CREATE TABLE theirs ();");
        assertThat(schema).hasContent("CREATE TABLE mine ();");
        FileUtils.deleteDirectory(copy.getParent().toFile());
    }

    @Test
    void aCellTakesTheHomeAndTheSecretsFromWhereItRuns() throws Exception {
        Definition stored = Experiment.of("e")
                .workload(Program.shell("‹home›/bin/x \"‹home›\"\nexit"))
                .baseline("A", Env.of("V", "‹secret:path:12ab›"))
                .definition();
        Variant variant =
                defined(List.of(Cells.of(stored))).getFirst().variants().getFirst();
        assertThat(((ProgramSpec) variant.workload()).command())
                .containsExactly("%1$s/bin/x \"%1$s\"\nexit".formatted(System.getProperty("user.home")));
        assertThat(variant.treatments())
                .containsExactly(Env.of("V", System.getenv("PATH")).spec());
        assertThatThrownBy(() -> defined(List.of(Cells.of(stored).replace("\"PATH\"", "\"NOT_SET\""))))
                .rootCause()
                .hasMessageContaining("did not store it");
    }

    @Test
    void benchmarksAndTheirSuitesComeBack() throws Exception {
        Jmh source = Jmh.source("""
                public class B {
                    @State(Scope.Thread) public static class S { @Param({"1", "2"}) int a; @Param({"x", "y"}) String b; }
                    @Benchmark public void one(S s) {}
                    @Benchmark public void two(S s) {}
                    @Benchmark public void twofold(S s) {}
                }
                """);
        Jmh jar = Jmh.jar(BenchmarkCompiler.compile(
                        (JmhSpec) source.spec(), Runtime.version().feature())
                .classes());
        Experiment start = Experiment.of("e").warmup(Duration.ZERO);
        List<Definition> originals = Stream.of(
                        start.workload(source.param("a", 2)).sweep("benchmark", "one", "two"),
                        start.workload(jar.filter("one|two$").param("a", 5))
                                .baseline("A")
                                .variant(
                                        "B", Jvm.at(System.getProperty("java.home")), Jvm.options("-Xmx1g", "-Da=b c")),
                        start.workload(jar).baseline("A").sweep("a", 3, 4),
                        start.baseline("A", jar.benchmark("one")).variant("B", jar.benchmark("two")),
                        start.baseline("A", jar.filter("one").param("a", 1).param("b", "x")))
                .map(Experiment::definition)
                .toList();
        assertThat(defined(originals.stream().map(Cells::of).toList())).isEqualTo(originals);
    }
}
