package dev.benchbook.treatment;

import dev.benchbook.host.FileSet;
import dev.benchbook.model.Evidence;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.ProcessView;
import dev.benchbook.system.postgres.PostgresInstance;
import java.util.List;

/** A treatment's stored record, with what it does. {@code @JsonTypeName} gives its stored name, and {@link TreatmentRegistry} lists it. */
interface TreatmentKind extends TreatmentSpec {
    /** For a treatment that reads what others have put into the plan, or that others read. */
    enum Stage {
        EARLY,
        NORMAL,
        LATE
    }

    /** Returns the plan with this treatment in it. What the machine lacks becomes an obstacle; a mistake in the experiment throws. */
    LaunchPlan addTo(LaunchPlan plan);

    /** Reads back from the running system that it took effect. Server settings, host settings, pages and CPUs are verified without this. */
    default List<Evidence> verify(LaunchPlan plan, ProcessView system) {
        return List.of();
    }

    /** The files that the results depend on because of it. */
    default FileSet files() {
        return new FileSet(List.of());
    }

    /** If so, {@link #verify} is given a {@link PostgresInstance}. */
    default boolean needsServer() {
        return false;
    }

    default Stage stage() {
        return Stage.NORMAL;
    }
}
