package dev.benchbook.experiment;

import dev.benchbook.display.TextTable;
import dev.benchbook.engine.Matching;
import dev.benchbook.host.Host;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.SystemSpec;
import dev.benchbook.model.Variant;
import dev.benchbook.postgres.Installation;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.postgres.ServerModule;
import dev.benchbook.probe.ProbeKind;
import dev.benchbook.probe.Probes;
import dev.benchbook.process.Libc;
import dev.benchbook.system.HostChanges;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.NamedSystem;
import dev.benchbook.system.postgres.PostgresKind;
import dev.benchbook.system.postgres.PostgresOptions;
import dev.benchbook.system.registry.Systems;
import dev.benchbook.text.Units;
import dev.benchbook.treatment.Alignment;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.treatment.Numa;
import dev.benchbook.treatment.Quiet;
import dev.benchbook.treatment.Treatment;
import dev.benchbook.treatment.VariantTreatments;
import dev.benchbook.workload.Drivers;
import dev.benchbook.workload.Jdbc;
import dev.benchbook.workload.Memory;
import dev.benchbook.workload.Workload;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Internal. Checks which kinds of experiment this machine and account can run. Changes nothing. */
public final class Doctor {
    private static final long BYTES = 256 * Units.MB;

    private Doctor() {}

    public static TextTable examine() {
        Map<String, Runnable> checks = new LinkedHashMap<>();
        checks.put("Analysis and notebooks", () -> {});
        checks.put("PostgreSQL experiments", () -> Installation.at(null));
        if (Libc.isLinux()) {
            HugePagePool.sizes(Host.LOCAL)
                    .forEach(size -> checks.put(
                            "Huge pages of " + Units.size(size), () -> check(HugePages.of(size / Units.KB + "kB"))));
            checks.put("Transparent huge pages", () -> check(HugePages.transparent()));
            checks.put("Remote NUMA memory", () -> check(Numa.remote()));
            checks.put("The quiet preset", () -> check(Quiet.machine()));
            checks.put("Alignment, free space map", () -> {
                LaunchPlan plan = plan(Alignment.bufferDescriptors(0));
                ServerModule.check(
                        Installation.at(null), PostgresOptions.in(plan).settings());
            });
            checks.put("Flame graphs", () -> checkProbe(Probes.PROFILE, Memory.pointerChase("1MB"), null));
            checks.put("Hardware counters", () -> checkProbe(Probes.COUNTERS, Memory.pointerChase("1MB"), null));
            checks.put(
                    "Lock tracing",
                    () -> checkProbe(
                            Probes.LOCKS, Jdbc.selectOnly(), Postgres.find().spec()));
        }
        return TextTable.of(
                "",
                List.of("Can run here", ""),
                checks.entrySet().stream()
                        .map(check -> List.of(check.getKey(), outcome(check.getValue())))
                        .toList());
    }

    private static LaunchPlan plan(Treatment treatment) {
        return new VariantTreatments(List.of(treatment.spec()))
                .addTo(new NamedSystem<>(new PostgresKind(), Postgres.find().spec()).plan(Host.LOCAL));
    }

    private static void check(Treatment treatment) {
        new HostChanges(plan(treatment), BYTES).check();
    }

    private static void checkProbe(Probes probe, Workload workload, @Nullable SystemSpec system) {
        Variant variant = new Variant("", null, List.of(), List.of(), workload.spec());
        Definition definition = new Definition(
                "doctor", system, List.of(variant), Schedule.of(Duration.ZERO, Duration.ZERO, 1), 0, List.of());
        Matching matching = Matching.of(system, variant, new Systems(), new Drivers().of(workload.spec()));
        ProbeKind.named(probe.toString()).check(matching.resolve(matching.plan(Host.LOCAL), definition));
    }

    private static String outcome(Runnable check) {
        try {
            check.run();
            return "yes";
        } catch (BenchbookException e) {
            return "no. " + e.getMessage();
        }
    }
}
