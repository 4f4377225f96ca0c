package dev.benchbook.treatment;

import dev.benchbook.model.TreatmentSpec;

/** Something that a variant changes. {@link HugePages}, {@link Setting} and their kin make these. */
public final class Treatment {
    private final TreatmentSpec spec;

    Treatment(TreatmentSpec spec) {
        this.spec = spec;
    }

    /** Internal. */
    public TreatmentSpec spec() {
        return spec;
    }

    @Override
    public String toString() {
        return spec.toString();
    }
}
