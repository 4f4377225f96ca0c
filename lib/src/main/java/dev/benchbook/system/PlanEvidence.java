package dev.benchbook.system;

import dev.benchbook.host.Host;
import dev.benchbook.host.HostCommands;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Moment;
import dev.benchbook.process.Command;
import java.util.ArrayList;
import java.util.List;

/** Internal. The evidence for those parts of a plan that no single treatment decides: pages, CPUs and host settings. */
public final class PlanEvidence {
    private PlanEvidence() {}

    public static List<Evidence> ofProcess(LaunchPlan plan, ProcessView process, Moment moment) {
        List<Evidence> evidence = new ArrayList<>();
        if (process.hasItsMemory(moment)) {
            evidence.add(PageEvidence.of(plan, process));
        }
        List<Integer> cpus = plan.process().affinity().cpus();
        if (!cpus.isEmpty()) {
            evidence.add(cpus("CPUs", cpus, process.procFile("status")));
        }
        return evidence;
    }

    public static List<Evidence> ofHost(LaunchPlan plan) {
        List<Evidence> evidence = new ArrayList<>();
        plan.hostSettings().forEach((path, value) -> {
            String now = plan.host().setting(path).orElse("missing");
            evidence.add(Evidence.of(path, value, now, now.equals(value)));
        });
        plan.hostOptions().commands().forEach(commands -> evidence.add(custom(commands, true)));
        plan.hostOptions().absent().forEach(commands -> evidence.add(custom(commands, false)));
        return evidence;
    }

    private static Evidence custom(HostCommands commands, boolean asked) {
        Command.Finished checked = commands.check();
        boolean found = checked.status() == 0;
        return Evidence.of(
                commands.name(),
                asked ? "in effect" : "not in effect",
                (found ? "in effect" : "not in effect")
                        + (found == asked
                                ? ""
                                : ", as its verifying command ended with exit status " + checked.status()
                                        + (" " + checked.lastLines()).stripTrailing()),
                found == asked);
    }

    /** The evidence from a process's or a thread's status file that it is pinned. */
    public static Evidence cpus(String subject, List<Integer> asked, String status) {
        List<Integer> allowed =
                Host.members(Host.fieldOf(status, "Cpus_allowed_list").orElse(""));
        return Evidence.of(subject, asked.toString(), allowed.toString(), allowed.equals(asked));
    }
}
