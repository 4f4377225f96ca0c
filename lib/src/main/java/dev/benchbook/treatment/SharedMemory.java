package dev.benchbook.treatment;

import dev.benchbook.model.TreatmentSpec;

/** The system call that a server gets its shared memory from. */
public final class SharedMemory {
    private SharedMemory() {}

    /** An anonymous mapping, PostgreSQL's default. */
    public static Treatment mmap() {
        return Setting.of("shared_memory_type", "mmap");
    }

    /** A System V segment. PostgreSQL offers explicit huge pages only with mmap; transparent ones work with both. */
    public static Treatment sysv() {
        return Setting.of("shared_memory_type", "sysv");
    }

    /** Puts {@code Memory.shmget} outside the group that may use SHM_HUGETLB, to show Linux refusing it. Otherwise Benchbook sees to it that the process is inside. */
    public static Treatment outsideHugePageGroup() {
        return new Treatment(new TreatmentSpec.OutsideGroup());
    }
}
