package dev.benchbook.experiment;

import dev.benchbook.engine.Matching;
import dev.benchbook.load.TrialCosts;
import dev.benchbook.load.WorkloadDriver;
import dev.benchbook.model.SystemSpec;
import dev.benchbook.model.Variant;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.registry.Systems;
import dev.benchbook.workload.Drivers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The drivers of an experiment's loads on its system. A load or treatment that the system cannot serve is refused here, before any worker starts. */
record MatchedLoads(List<WorkloadDriver> drivers, Capabilities options) {
    static MatchedLoads of(@Nullable SystemSpec system, List<Variant> variants) {
        Systems systems = new Systems();
        Drivers all = new Drivers();
        return new MatchedLoads(
                variants.stream()
                        .map(variant -> Matching.of(system, variant, systems, all.of(variant.workload()))
                                .driver())
                        .toList(),
                systems.options(system, variants.getFirst().workload()));
    }

    static TrialCosts costs(@Nullable SystemSpec system, WorkloadSpec workload) {
        return new Drivers().of(workload).costs(new Systems().options(system, workload));
    }
}
