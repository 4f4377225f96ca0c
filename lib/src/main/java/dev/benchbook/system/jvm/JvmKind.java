package dev.benchbook.system.jvm;

import dev.benchbook.failure.Require;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Variant;
import dev.benchbook.model.workload.JmhSpec;
import dev.benchbook.process.Command;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.SystemKind;
import dev.benchbook.system.SystemUnderTest;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;

/** Internal. A JVM with a JMH benchmark in it. All variants are scored as the first is, so that their scores can be compared. */
public final class JvmKind implements SystemKind<JmhSpec> {
    /** Those of the baselines, in order. The benchmarks of a jar keep their own modes. */
    private final SequencedMap<String, Scoring> scorings = new LinkedHashMap<>();

    @Override
    public Class<JmhSpec> record() {
        return JmhSpec.class;
    }

    @Override
    public Capabilities options(JmhSpec spec) {
        return Capabilities.NONE.with(JvmOptions.class, new JvmOptions(null, List.of(), Set.of()));
    }

    @Override
    public LaunchPlan.MemoryKind memory(JmhSpec spec) {
        return LaunchPlan.MemoryKind.JAVA_HEAP;
    }

    @Override
    public SystemUnderTest resolve(JmhSpec spec, LaunchPlan plan, Variant variant, Definition definition) {
        Jdk jdk = Jdk.at(JvmOptions.in(plan).home());
        CompiledBenchmarks compiled = BenchmarkCompiler.compile(spec, jdk.release());
        Scoring scoring = scorings.computeIfAbsent(
                        spec.fromJar() ? variant.block() : "", _ -> Scoring.of(compiled.entry(spec)))
                .reportedLike(scorings.firstEntry().getValue());
        GivenFlags flags = GivenFlags.ask(
                jdk,
                JmhSystem.options(compiled.entry(spec), plan),
                plan.process().environment());
        return new JmhSystem(spec, plan, definition, jdk, compiled, scoring, flags);
    }

    /** Asks JOL, in a JVM with the plan's options and those of the source's first benchmark. */
    public static ObjectLayout layout(JmhSpec spec, LaunchPlan plan, String className) {
        Jdk jdk = Jdk.at(JvmOptions.in(plan).home());
        Require.that(jdk.obstacle().isEmpty(), jdk.obstacle().orElse(""));
        CompiledBenchmarks compiled = BenchmarkCompiler.compile(spec, jdk.release());
        List<String> given = JmhSystem.options(
                spec.benchmark().isEmpty() ? compiled.entries().getFirst() : compiled.entry(spec), plan);
        Command.Finished finished = Command.of(
                        jdk.java(),
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:+UnlockExperimentalVMOptions",
                        HeapOptions.limited(given, GivenFlags.ask(jdk, given, Map.of()), plan.host()),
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
