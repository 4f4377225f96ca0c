package dev.benchbook.workload;

import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.postgres.Dataset;
import dev.benchbook.postgres.DatasetOwner;

/** The load of an experiment. Immutable: each method gives a changed copy. */
public abstract class Workload implements DatasetOwner {
    final WorkloadSpec spec;

    Workload(WorkloadSpec spec) {
        this.spec = spec;
    }

    /** Internal. */
    public WorkloadSpec spec() {
        return spec;
    }

    /** Internal. */
    @Override
    public Dataset dataset() {
        return new Drivers().of(spec).dataset();
    }

    @Override
    public String toString() {
        return spec.describe();
    }
}
