package dev.benchbook.probe;

import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Readings;
import dev.benchbook.system.Instance;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.system.jvm.JavaProcess;
import dev.benchbook.system.jvm.JvmOptions;
import dev.benchbook.text.Units;
import java.util.function.ToDoubleFunction;

/** Allocation or garbage collection in a JVM, from JMH's GC profiler. */
final class HeapProbe implements Probe {
    private final Probes kind;
    private final JavaProcess jvm;
    private JavaProcess.Totals before;

    private HeapProbe(Probes kind, JavaProcess jvm) {
        this.kind = kind;
        this.jvm = jvm;
        before = jvm.totals();
    }

    @Override
    public void beginMeasuring() {
        before = jvm.totals();
    }

    @Override
    public Readings end(Readings soFar, LoadTotals load) {
        JavaProcess.Totals after = jvm.totals();
        ToDoubleFunction<ToDoubleFunction<JavaProcess.Totals>> delta =
                total -> total.applyAsDouble(after) - total.applyAsDouble(before);
        Readings.Builder readings = new Readings.Builder(kind.toString());
        if (kind == Probes.ALLOCATION) {
            double bytes = delta.applyAsDouble(JavaProcess.Totals::allocatedBytes);
            return (Double.isNaN(bytes) ? readings.unavailable("This JVM does not count what it allocates.") : readings)
                    .cost(
                            "allocated",
                            "bytes per operation",
                            bytes / delta.applyAsDouble(JavaProcess.Totals::operations))
                    .cost("allocation_rate", "MB/s", bytes / Units.MB / load.seconds())
                    .build();
        }
        // A freeze is as likely to lengthen a collection as anything else, so their share of the wall time is right on
        // average.
        return readings.cost(
                        "collections",
                        "per second",
                        delta.applyAsDouble(JavaProcess.Totals::collections) / load.seconds())
                .cost(
                        "gc_time",
                        "% of the time",
                        100
                                * delta.applyAsDouble(JavaProcess.Totals::collectingSeconds)
                                / delta.applyAsDouble(JavaProcess.Totals::wallSeconds))
                .build();
    }

    record Kind(Probes kind) implements ProbeKind {
        @Override
        public void check(SystemUnderTest system) {
            if (!system.plan().options().has(JvmOptions.class)) {
                throw new Unavailable("It needs a Jmh workload. Leave the probe out.");
            }
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            return JvmOptions.with(plan, JvmOptions.Instrument.GC_PROFILER);
        }

        @Override
        public Probe attach(Instance instance, Host host, Journal journal, VariantClock clock) {
            return new HeapProbe(kind, instance.capabilities().get(JavaProcess.class));
        }
    }
}
