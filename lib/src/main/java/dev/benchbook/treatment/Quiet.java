package dev.benchbook.treatment;

import dev.benchbook.model.TreatmentSpec;

/** A preset for measurements of CPU and memory. */
public final class Quiet {
    private Quiet() {}

    /**
     * Sets the performance governor and switches turbo and NUMA balancing off, where the machine has them. Takes storage
     * out of a server's way: no fsync, full-page writes, autovacuum or timed checkpoints. Your own settings win.
     */
    public static Treatment machine() {
        return new Treatment(new TreatmentSpec.QuietHost());
    }
}
