package dev.benchbook.treatment;

import dev.benchbook.host.FileSet;
import dev.benchbook.model.Definition;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.ProcessView;
import java.util.List;
import java.util.Optional;

/**
 * A treatment's stored record and its behaviour. {@code @JsonTypeName} gives its stored name, and
 * {@link TreatmentRegistry} lists it.
 */
interface TreatmentKind extends TreatmentSpec {
    /** The order in which treatments are added to the plan, for those that depend on one another. */
    enum Stage {
        EARLY,
        NORMAL,
        LATE
    }

    /**
     * Returns the plan with this treatment added. A missing machine capability becomes an obstacle in the plan; an
     * invalid experiment throws.
     */
    LaunchPlan addTo(LaunchPlan plan);

    /**
     * Reads evidence from the running system that the treatment took effect. Server settings, host settings, pages and
     * CPUs are verified elsewhere.
     */
    default List<Evidence> verify(LaunchPlan plan, ProcessView system) {
        return List.of();
    }

    /** The treatment's input files, on which the results depend. */
    default FileSet files() {
        return new FileSet(List.of());
    }

    /** The options that the system's plan must have, if it is not for every system. */
    default Optional<Capabilities.Need> needs() {
        return Optional.empty();
    }

    default Stage stage() {
        return Stage.NORMAL;
    }

    /** Throws if it does not suit the experiment, or the workload of the variant that has it. */
    default void check(Definition definition, WorkloadSpec workload) {}
}
