package dev.benchbook.system;

import dev.benchbook.host.Host;
import dev.benchbook.model.Evidence;
import java.util.ArrayList;
import java.util.List;

/** Internal. The evidence for those parts of a plan that no single treatment decides: pages, CPUs and host settings. */
public final class PlanEvidence {
    private PlanEvidence() {}

    public static List<Evidence> of(LaunchPlan plan, ProcessView process) {
        List<Evidence> evidence = new ArrayList<>(List.of(new PlannedPages(plan).evidence(process.memory())));
        List<Integer> cpus = plan.process().affinity().cpus();
        if (!cpus.isEmpty()) {
            evidence.add(cpus("CPUs", cpus, process.procFile("status")));
        }
        plan.hostSettings().forEach((path, value) -> {
            String now = plan.host().setting(path).orElse("missing");
            evidence.add(Evidence.of(path, value, now, now.equals(value)));
        });
        return evidence;
    }

    /** The evidence from a process's or a thread's status file that it is pinned. */
    public static Evidence cpus(String subject, List<Integer> asked, String status) {
        List<Integer> allowed =
                Host.members(Host.fieldOf(status, "Cpus_allowed_list").orElse(""));
        return Evidence.of(subject, asked.toString(), allowed.toString(), allowed.equals(asked));
    }
}
