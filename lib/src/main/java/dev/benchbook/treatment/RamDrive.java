package dev.benchbook.treatment;

import dev.benchbook.model.TreatmentSpec;

/** Puts a server's files in memory, under /dev/shm. */
public final class RamDrive {
    private RamDrive() {}

    /** The write-ahead log alone. */
    public static Treatment wal() {
        return new Treatment(new TreatmentSpec.InMemory(true));
    }

    /** The whole data directory, with the write-ahead log. */
    public static Treatment data() {
        return new Treatment(new TreatmentSpec.InMemory(false));
    }
}
