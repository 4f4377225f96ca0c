package dev.benchbook.treatment;

import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.text.Secrets;

/**
 * Something that a variant changes. Created by {@link HugePages}, {@link Setting} and the other classes of this
 * package.
 */
public sealed class Treatment permits Meanwhile, Standby {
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
        return Secrets.hidden(spec.toString());
    }
}
