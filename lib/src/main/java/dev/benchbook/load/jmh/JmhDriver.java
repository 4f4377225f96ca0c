package dev.benchbook.load.jmh;

import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;

import dev.benchbook.failure.Require;
import dev.benchbook.load.Load;
import dev.benchbook.load.LoadContext;
import dev.benchbook.load.TrialCosts;
import dev.benchbook.load.WorkloadDriver;
import dev.benchbook.model.workload.JmhSpec;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.jvm.BenchmarkCompiler;
import dev.benchbook.system.jvm.BenchmarkFork;
import dev.benchbook.system.jvm.JvmOption;
import dev.benchbook.system.jvm.JvmOptions;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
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
    public void check(Capabilities options) {
        Require.that(options.has(JvmOptions.class), "A Jmh workload runs without a server. Write Experiment.of(name).");
    }

    @Override
    public Load attach(Capabilities instance, LoadContext context) {
        return new JmhLoad(instance.get(BenchmarkFork.class), context);
    }

    @Override
    public TrialCosts costs(Capabilities options) {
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
}
