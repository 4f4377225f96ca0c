package dev.benchbook.workload;

import dev.benchbook.model.WorkloadSpec;

/** The load of an experiment. Immutable: each method gives a changed copy. */
public abstract class Workload {
    final WorkloadSpec spec;

    Workload(WorkloadSpec spec) {
        this.spec = spec;
    }

    /** Internal. */
    public WorkloadSpec spec() {
        return spec;
    }

    @Override
    public String toString() {
        return spec.describe();
    }
}
