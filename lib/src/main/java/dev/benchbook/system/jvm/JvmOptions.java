package dev.benchbook.system.jvm;

import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Internal. In the plan of a JVM. Its instances offer {@link JavaProcess} and {@link BenchmarkFork}.
 *
 * @param home absent for the worker's own JDK
 * @param options of two for one flag, the later wins
 * @param instruments what probes need of it
 */
public record JvmOptions(@Nullable String home, List<String> options, Set<Instrument> instruments) {
    public static final Capabilities.Need NEED =
            new Capabilities.Need(JvmOptions.class, "The workload is not a Jmh benchmark");

    public enum Instrument {
        GC_PROFILER,
        DEBUG_INFORMATION
    }

    public static JvmOptions in(LaunchPlan plan) {
        return plan.options().get(JvmOptions.class);
    }

    public static LaunchPlan withHome(LaunchPlan plan, String directory) {
        return plan.change(JvmOptions.class, old -> new JvmOptions(directory, old.options, old.instruments));
    }

    public static LaunchPlan withMore(LaunchPlan plan, List<String> more) {
        return withOnly(
                plan, Stream.concat(in(plan).options.stream(), more.stream()).toList());
    }

    static LaunchPlan withOnly(LaunchPlan plan, List<String> options) {
        return plan.change(JvmOptions.class, old -> new JvmOptions(old.home, options, old.instruments));
    }

    /** The plan of another kind of system stays as it is. */
    public static LaunchPlan with(LaunchPlan plan, Instrument instrument) {
        return plan.change(
                JvmOptions.class,
                old -> new JvmOptions(
                        old.home,
                        old.options,
                        Stream.concat(old.instruments.stream(), Stream.of(instrument))
                                .collect(Collectors.toSet())));
    }
}
