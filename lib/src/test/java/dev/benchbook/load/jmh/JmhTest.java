package dev.benchbook.load.jmh;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.benchbook.LeakCheckingFixture;
import dev.benchbook.analysis.Results;
import dev.benchbook.analysis.Verdict;
import dev.benchbook.experiment.Experiment;
import dev.benchbook.host.Host;
import dev.benchbook.model.workload.JmhSpec;
import dev.benchbook.probe.Probes;
import dev.benchbook.system.NamedSystem;
import dev.benchbook.system.jvm.JvmKind;
import dev.benchbook.system.jvm.ObjectLayout;
import dev.benchbook.testing.WholeMachine;
import dev.benchbook.treatment.Alignment;
import dev.benchbook.treatment.Cpus;
import dev.benchbook.treatment.Custom;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.treatment.Jvm;
import dev.benchbook.workload.Jmh;
import dev.benchbook.workload.Program;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real JMH, in real JVMs. */
@Tag("server")
class JmhTest extends LeakCheckingFixture {
    private static final String SOURCE = """
        @State(Scope.Thread)
        @OutputTimeUnit(TimeUnit.MILLISECONDS) @Fork(jvmArgs = "-Xmx192m")
        public class Samples {
            @Param({"1000", "2000"}) int tokens;
            @Param("a, b") String text;
            long[] data = new long[8 << 20];
            static class Pair { volatile long left; volatile long right; }
            @State(Scope.Thread)
            public static class Slow {
                @Setup(Level.Invocation) public void each() throws Exception { Thread.sleep(200); }
            }

            @Benchmark public void spin() { Blackhole.consumeCPU(tokens); }
            @Benchmark @BenchmarkMode(Mode.AverageTime) public void sleep() throws Exception { Thread.sleep(tokens / 50); }
            @Benchmark public void prepared(Slow slow) throws Exception { Thread.sleep(10); }
            @Benchmark @BenchmarkMode(Mode.SingleShotTime) public void shot() throws Exception { Thread.sleep(tokens / 10); }
            @Benchmark public Object allocate() { java.util.function.IntFunction<long[]> make = long[]::new; return make.apply(125); }
            @Benchmark public void fail() { throw new IllegalStateException(text); }
        }
        """;
    private static final String THP = "/sys/kernel/mm/transparent_hugepage/enabled";
    private static final Jmh SAMPLES = Jmh.source(SOURCE).param("tokens", 1000);

    private static Experiment once(String name, String benchmark) {
        return Experiment.of(name)
                .workload(SAMPLES.benchmark(benchmark))
                .warmup(ofMillis(250))
                .measure(ofMillis(300))
                .rounds(1);
    }

    @Test
    void frozenTimeIsLeftOut() {
        Results results = once("spin", "spin")
                .baseline("A")
                .variant("B")
                .variant("C", SAMPLES.benchmark("spin").param("tokens", 2000))
                .warmup(ofMillis(500))
                .measure(ofSeconds(2))
                .slices(ofMillis(20))
                .run();
        assertThat(results.method()).contains("by freezing");

        assertThat(results.table())
                .allSatisfy(trial -> assertThat(trial.getDouble("operations") / trial.getDouble("score"))
                        .as("its own milliseconds")
                        .isCloseTo(2000, withinPercentage(10)));
        assertThat(results.timelineChart().render()).isNotEmpty();
    }

    @ParameterizedTest
    @CsvSource({"sleep, waiting off the CPU, 20", "shot, times each call, 100"})
    void timesByTheWallClockAreMeasuredWhole(String benchmark, String reason, double millis) {
        Results results = once("whole", benchmark)
                .sweep("tokens", 1000, 2000)
                .slices(ofMillis(20))
                .run();
        assertThat(results.method()).contains("whole trials", reason);
        assertThat(results.figures("tokens=1000", "score")[0]).isGreaterThanOrEqualTo(millis);
        assertThat(results.figures("tokens=2000", "score")[0]).isGreaterThanOrEqualTo(2 * millis);
        assertThat(results.compare("tokens=2000").verdict()).isNotEqualTo(Verdict.FASTER);
        assertThat(results.metrics().getString(0, "unit")).isEqualTo("ms/op");
    }

    @Test
    void twoMethodsGetOneModeAndASetUpForEachCallIsLeftOut() {
        Results results =
                once("methods", "sleep").sweep("benchmark", "sleep", "prepared").run();
        assertThat(results.method()).contains("times each call");
        assertThat(results.figures("benchmark=prepared", "score")[0])
                .as("with its set-up it would be 210 ms or more")
                .isBetween(10.0, 209.0);
    }

    @Test
    void probesCountTheBytesThatTheAlignmentGives() {
        Results results = once("probes", "allocate")
                .baseline("A")
                .variant("aligned", Alignment.objects(256))
                .probes(Probes.ALLOCATION, Probes.GC, Probes.PROFILE)
                .measure(ofSeconds(1))
                .run();
        assertThat(results.figures("A", "allocated")[0]).isCloseTo(16 + 125 * 8, within(1.0));
        assertThat(results.figures("aligned", "allocated")[0]).isCloseTo(1024, within(1.0));
        assertThat(results.figures("A", "collections")[0]).isPositive();
        assertThat(results.figures("A", "gc_time")[0]).isBetween(0.0, 100.0);
        assertThat(results.probe("profile").stringColumn("label").asList())
                .anyMatch(stack -> stack.startsWith("Samples.allocate;Samples$$Lambda.apply"));
        assertThat(found(results, "aligned", "ObjectAlignmentInBytes")).containsExactly("256", "256");
    }

    @Test
    void theHeapIsFixedAndTouchedUnlessATreatmentVariesThat() {
        Experiment spin = once("heap", "spin")
                .everywhere(Jvm.options("-Xmx256m"))
                .baseline("A")
                .slices(ofMillis(20));
        Results fixed = spin.variant("B").run();
        assertThat(fixed.method()).contains("by freezing");
        assertThat(found(fixed, "A", "InitialHeapSize")).containsExactly("256 MB", "256 MB");
        assertThat(found(fixed, "A", "pages")).hasSize(2).allMatch(text -> text.matches("25\\d MB in use.*"));

        Results varied = spin.variant("B", Jvm.options("-Xms256m", "-XX:+AlwaysPreTouch"))
                .run();
        assertThat(varied.method()).contains("whole trials", "-Xms is below -Xmx");
        assertThat(found(varied, "A", "pages")).hasSize(2).noneMatch(text -> text.matches("25\\d MB in use.*"));
        assertThat(found(varied, "B", "pages")).hasSize(2).allMatch(text -> text.matches("25\\d MB in use.*"));
    }

    @Test
    void optionsThatDoNotHoldAreFoundOut() {
        Results results = once("options", "spin")
                .baseline("A")
                .variant("unknown", Jvm.options("-XX:+NoSuchFlag"))
                .variant("overruled", Jvm.options("-Xint", "-XX:+UseCompiler"))
                .variant("one CPU", Cpus.server(0), Jvm.options("-Dgreeting=a b"))
                .variant("serial", Jvm.options("-XX:+UseSerialGC"))
                .variant("no JDK", Jvm.at(folder))
                .variant("throws", SAMPLES.benchmark("fail"))
                .wholeTrials()
                .run();
        assertThat(results.compare("unknown").toString()).contains("was not run", "NoSuchFlag");
        assertThat(results.compare("overruled").toString()).contains("UseCompiler", "asked for true, and found false");
        assertThat(results.compare("one CPU").warnings())
                .anyMatch(warning -> warning.contains("collector (UseSerialGC against UseG1GC)"));
        assertThat(found(results, "one CPU", "greeting")).containsOnly("a b");
        assertThat(results.compare("serial").warnings()).noneMatch(warning -> warning.contains("collector"));
        assertThat(results.compare("no JDK").toString()).contains("There is no JDK in");
        assertThat(results.compare("throws").toString())
                .contains("IllegalStateException: a, b", "Samples.fail(line 18)");
    }

    @Test
    @Tag("host")
    @WholeMachine
    void theHeapGetsHugePagesOrTheTrialFails() {
        assumeRoot();
        Results results = once("pages", "allocate")
                .everywhere(Jvm.options("-Xmx256m"))
                .baseline("4 kB", HugePages.off())
                .variant("transparent", HugePages.transparent())
                .variant("2 MB", HugePages.of("2MB"))
                .variant("by its flag", Jvm.options("-XX:+UseLargePages", "-XX:+UseParallelGC"))
                .variant(
                        "fell back",
                        HugePages.transparent(),
                        Custom.named("no THP")
                                .apply("echo never > " + THP)
                                .verify("grep -qF '[never]' " + THP)
                                .undo("echo " + Host.LOCAL.setting(THP).orElseThrow() + " > " + THP))
                .run();
        assertThat(found(results, "4 kB", "pages")).hasSize(2).allMatch(text -> text.endsWith("none on huge pages"));
        assertThat(found(results, "transparent", "pages"))
                .hasSize(2)
                .allMatch(text -> text.endsWith("% on transparent huge pages"));
        Stream.of("2 MB", "by its flag")
                .forEach(variant -> assertThat(found(results, variant, "pages"))
                        .hasSize(2)
                        .allMatch(text -> text.endsWith("100% on pages of 2 MB")));
        assertThat(statuses(results))
                .containsEntry("transparent", "complete")
                .containsEntry("2 MB", "complete")
                .containsEntry("fell back", "failed");
    }

    @Test
    void anOlderJdkRunsIt() {
        Optional<String> older = Host.LOCAL.list("/usr/lib/jvm", "java-17-openjdk.*").stream()
                .map("/usr/lib/jvm/"::concat)
                .findFirst();
        assumeTrue(older.isPresent(), "Debian's JDK 17 is not installed");
        Results results = once("jdk", "spin")
                .baseline("A")
                .variant("17", Jvm.at(older.orElseThrow()))
                .run();
        assertThat(statuses(results).values()).containsOnly("complete");
        assertThat(found(results, "17", "JDK")).hasSize(2).allMatch(version -> version.startsWith("17."));
    }

    @Test
    void mistakesAreFoundBeforeAnythingRuns() {
        assertThatThrownBy(() -> Jmh.source("package own;\npublic class A {\n  int x = \"\";\n}"))
                .hasMessageStartingWith("line 3: incompatible types");
        assertThatThrownBy(() -> Jmh.source("public class A {}")).hasMessageContaining("no benchmark");
        assertThatThrownBy(() -> once("x", "spun").baseline("A").plan()).hasMessageContaining("Did you mean spin?");
        assertThatThrownBy(() -> once("x", "spin").sweep("token", 1).plan())
                .hasMessageContaining("Did you mean tokens?");
        assertThatThrownBy(() -> once("x", "spin")
                        .baseline("A", Jmh.source(SOURCE).benchmark("spin"))
                        .plan())
                .hasMessageContaining("tokens has no single value");
        assertThatThrownBy(() -> once("x", "spin").baseline("A", SAMPLES).plan())
                .hasMessageContaining("several benchmarks");
        assertThatThrownBy(() -> once("x", "spin")
                        .baseline("A", Program.of("true"), Alignment.objects(16))
                        .plan())
                .hasMessageContaining("not a Jmh benchmark");
        assertThatThrownBy(() -> Jvm.options("-Xmx1g -Xms1g")).hasMessageContaining("not one option");
    }

    @Test
    void theLayoutFollowsTheJvmsOptions() {
        JmhSpec spec = (JmhSpec) SAMPLES.spec();
        assertThat(JvmKind.layout(spec, new NamedSystem<>(new JvmKind(), spec).plan(Host.LOCAL), "Pair"))
                .isEqualTo(new ObjectLayout(
                        "Pair",
                        32,
                        12,
                        8,
                        List.of(
                                new ObjectLayout.Field("left", 16, 8, true),
                                new ObjectLayout.Field("right", 24, 8, true))));
        assertThat(Alignment.picture(SAMPLES, "Pair", Jvm.options("-XX:+UseCompactObjectHeaders"))
                        .toString())
                .contains("Pair: 24 bytes");
        assertThatThrownBy(() -> Alignment.picture(SAMPLES, "Pear")).hasMessageContaining("no class \"Pear\"");
    }
}
