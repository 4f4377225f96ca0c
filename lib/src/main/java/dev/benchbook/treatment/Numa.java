package dev.benchbook.treatment;

import dev.benchbook.model.TreatmentSpec.Placement;

/** Where memory is, seen from the CPUs. The server runs on the first NUMA node in every case. */
public final class Numa {
    private Numa() {}

    /** Memory from the node that the server runs on. */
    public static Treatment local() {
        return new Treatment(new Placement(Placement.Policy.LOCAL));
    }

    /** Memory from another node. Needs two nodes. */
    public static Treatment remote() {
        return new Treatment(new Placement(Placement.Policy.REMOTE));
    }

    /** Memory from all nodes, page by page in turn. Needs two nodes. */
    public static Treatment interleaved() {
        return new Treatment(new Placement(Placement.Policy.INTERLEAVED));
    }
}
