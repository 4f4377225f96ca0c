package dev.benchbook.load.jmh;

import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;

import dev.benchbook.failure.Require;
import dev.benchbook.host.Host;
import dev.benchbook.load.Load;
import dev.benchbook.load.LoadContext;
import dev.benchbook.load.TrialCosts;
import dev.benchbook.load.WorkloadDriver;
import dev.benchbook.model.ServerSpec;
import dev.benchbook.model.workload.JmhSpec;
import dev.benchbook.process.Command;
import dev.benchbook.system.Instance;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.SystemContext;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.system.jvm.BenchmarkCompiler;
import dev.benchbook.system.jvm.CompiledBenchmarks;
import dev.benchbook.system.jvm.Jdk;
import dev.benchbook.system.jvm.JmhProcess;
import dev.benchbook.system.jvm.JmhSystem;
import dev.benchbook.system.jvm.JvmOption;
import dev.benchbook.system.jvm.ObjectLayout;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.runner.Defaults;

/** Internal. Runs a JMH benchmark. Each trial is a fresh JVM, which is both the system and the load. */
public record JmhDriver(JmhSpec spec) implements WorkloadDriver {
    /** The JIT needs this long for all but large code. */
    private static final Duration SHORTEST_WARM_UP = ofSeconds(2);

    /** Compiles the source, and says what it holds. */
    public static String compile(JmhSpec spec) {
        return "JMH benchmarks: "
                + String.join(
                        ", ",
                        BenchmarkCompiler.compile(spec, Runtime.version().feature())
                                .names());
    }

    /** The key in a trial's settings that this option decides, if any. */
    public static Optional<String> settingOf(String option) {
        JvmOption parsed = JvmOption.parse(option);
        return Optional.of(JvmOption.COLLECTORS.contains(parsed.name()) ? JvmOption.COLLECTOR : parsed.name())
                .filter(_ ->
                        parsed.kind() == JvmOption.Kind.FLAG && !parsed.name().matches("Unlock.*|CompileCommand"));
    }

    @Override
    public LaunchPlan plan(Host host, @Nullable ServerSpec server) {
        Require.that(server == null, "A Jmh workload runs without a server. Write Experiment.of(name).");
        return LaunchPlan.of(host, LaunchPlan.MemoryKind.JAVA_HEAP, null);
    }

    @Override
    public SystemUnderTest system(LaunchPlan plan, SystemContext context) {
        return new JmhSystem(spec, plan, context);
    }

    @Override
    public Load attach(Instance instance, LoadContext context) {
        return new JmhLoad((JmhProcess) instance, context.clock());
    }

    @Override
    public TrialCosts costs(@Nullable ServerSpec server) {
        return new TrialCosts(TrialCosts.SMALL.overhead(), SHORTEST_WARM_UP, TrialCosts.SMALL.measure());
    }

    /** What {@code @Warmup} leaves out is JMH's default. */
    @Override
    public Optional<Duration> ownWarmup() {
        BenchmarkListEntry entry =
                BenchmarkCompiler.compile(spec, Runtime.version().feature()).entry(spec);
        boolean given =
                entry.getWarmupIterations().hasValue() || entry.getWarmupTime().hasValue();
        return Optional.of(ofNanos(entry.getWarmupTime()
                                .orElse(Defaults.WARMUP_TIME)
                                .convertTo(TimeUnit.NANOSECONDS))
                        .multipliedBy(entry.getWarmupIterations().orElse(Defaults.WARMUP_ITERATIONS)))
                .filter(_ -> given && entry.getMode() != Mode.SingleShotTime);
    }

    /** Asks JOL, in a JVM with the plan's options and those of the source's first benchmark. */
    public ObjectLayout layout(LaunchPlan plan, String className) {
        Jdk jdk = Jdk.at(plan.jvm().home());
        Require.that(jdk.obstacle().isEmpty(), jdk.obstacle().orElse(""));
        CompiledBenchmarks compiled = BenchmarkCompiler.compile(spec, jdk.release());
        Command.Finished finished = Command.of(
                        jdk.java(),
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:+UnlockExperimentalVMOptions",
                        JmhSystem.options(
                                spec.benchmark().isEmpty() ? compiled.entries().getFirst() : compiled.entry(spec),
                                plan),
                        "-Djol.skipDynamicAttach=true",
                        "-Djol.skipHotspotSAAttach=true",
                        "-Djol.magicFieldOffset=true",
                        "-cp",
                        CompiledBenchmarks.join(compiled.classPath()),
                        BenchmarkCompiler.FORK_PACKAGE + ".LayoutMain",
                        compiled.className(className))
                .environment("LC_ALL", "C.UTF-8")
                .attempt();
        Require.that(
                !finished.output().contains("ClassNotFoundException"),
                "There is no class \"" + className
                        + "\". Name one in the benchmark's source, or give another's full name.");
        return ObjectLayout.parse(className, finished.orFail("find the layout of " + className));
    }
}
