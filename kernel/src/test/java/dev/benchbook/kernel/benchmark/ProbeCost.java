package dev.benchbook.kernel.benchmark;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.benchbook.engine.Matching;
import dev.benchbook.engine.slice.Clock;
import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.host.MachineQueue;
import dev.benchbook.load.Load;
import dev.benchbook.load.LoadContext;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Variant;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.probe.Probe;
import dev.benchbook.system.Instance;
import dev.benchbook.system.Preparation;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.system.registry.Systems;
import dev.benchbook.workload.Drivers;
import dev.benchbook.workload.Jdbc;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** The CPU time of the probes that are always on, and apart from it that of freezing and thawing between slices. */
final class ProbeCost {
    private static final Duration LENGTH = ofSeconds(20);

    private long probing;
    private long freezing;

    private ProbeCost() {}

    /** Slices go first, so that the JVM is as cold as a worker's. */
    static void run() throws InterruptedException {
        for (Duration window : List.of(ofMillis(20), ofMillis(250))) {
            try (MachineQueue place = MachineQueue.join(Instant.now());
                    Journal journal = Journal.openAlone("probes", place, _ -> {})) {
                new ProbeCost().measure(journal, window.toNanos(), window.toMillis() == 20);
            }
        }
    }

    private void measure(Journal journal, long window, boolean sliced) throws InterruptedException {
        Variant variant = new Variant(
                "A", null, List.of(), List.of(), Jdbc.selectOnly().clients(4).spec());
        Definition definition = new Definition(
                "probes",
                Postgres.find().spec(),
                List.of(variant),
                Schedule.of(Duration.ZERO, LENGTH, 1),
                0,
                List.of());
        Matching matching =
                Matching.of(definition.system(), variant, new Systems(), new Drivers().of(variant.workload()));
        SystemUnderTest system = matching.resolve(matching.plan(Host.LOCAL), definition);
        system.prepare(new Preparation(journal, Instant.now(), false, _ -> {}, _ -> {}));
        Instance server = system.restore(journal, 1);
        server.start();
        VariantClock clock = new VariantClock(Clock.SYSTEM);
        clock.start();
        try (Load load = matching.driver()
                .attach(
                        server.capabilities(),
                        new LoadContext(
                                definition, Host.LOCAL, journal, definition.schedule(), clock, 1, false, false))) {
            for (boolean more = true; more; ) {
                more = load.connectNext();
            }
            tell(load, Probe::beginMeasuring);
            for (long start = 0; start < LENGTH.toNanos(); start += window) {
                int second = Window.second(start);
                tell(load, Probe::resume);
                load.start(new Window(start, window, sliced));
                for (boolean ended = false; !ended; ) {
                    ended = load.await(Window.SECOND);
                }
                tell(load, probe -> probe.record(second));
                if (sliced) {
                    freezing += cpuNanos(() -> {
                        server.pause(load.idleProcesses());
                        server.resume(() -> {});
                    });
                }
            }
        }
        Benchmarks.say(
                "%s: the probes take %.2f%% of a core, and freezing %.2f%%",
                sliced ? "slices" : "whole trials",
                100.0 * probing / clock.nanoTime(),
                100.0 * freezing / clock.nanoTime());
        server.stop(false);
    }

    private void tell(Load load, Consumer<Probe> call) {
        probing += cpuNanos(() -> load.probes().forEach(call));
    }

    private static long cpuNanos(Runnable work) {
        long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        work.run();
        return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before;
    }
}
