package dev.benchbook.postgres;

/** Internal. A workload or an experiment, as something that a server can take its data from. */
public interface DatasetOwner {
    /** Internal. */
    Dataset dataset();
}
