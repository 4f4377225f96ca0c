package dev.benchbook.experiment;

import dev.benchbook.display.TextTable;
import dev.benchbook.host.Host;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Units;
import dev.benchbook.postgres.Installation;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.postgres.ServerModule;
import dev.benchbook.probe.Probe;
import dev.benchbook.process.Libc;
import dev.benchbook.treatment.Alignment;
import dev.benchbook.treatment.HugePages;
import dev.benchbook.treatment.LaunchPlan;
import dev.benchbook.treatment.Numa;
import dev.benchbook.treatment.Quiet;
import dev.benchbook.treatment.Treatment;
import dev.benchbook.workload.Jdbc;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Internal. Tries each kind of experiment against this machine and account, and changes nothing. */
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
            checks.put(
                    "Alignment, free space map",
                    () -> ServerModule.check(
                            Installation.at(null),
                            setup(Alignment.bufferDescriptors(0)).settings()));
            checks.put("Flame graphs", () -> Probe.check("profile", null));
            checks.put("Hardware counters", () -> Probe.check("counters", null));
            checks.put(
                    "Lock tracing",
                    () -> Probe.check("locks", Installation.at(null).program("postgres")));
        }
        return TextTable.of(
                "",
                List.of("Can run here", ""),
                checks.entrySet().stream()
                        .map(check -> List.of(check.getKey(), outcome(check.getValue())))
                        .toList());
    }

    private static LaunchPlan setup(Treatment treatment) {
        return new LaunchPlan(
                Host.LOCAL,
                Postgres.find().spec(),
                List.of(treatment.spec()),
                Jdbc.selectOnly().spec());
    }

    private static void check(Treatment treatment) {
        setup(treatment).check(BYTES);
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
