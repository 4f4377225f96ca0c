package dev.benchbook.system;

import dev.benchbook.host.Mapping;

/** Internal. A running system as /proc shows it. Treatments are verified from this. */
public interface ProcessView {
    /** A file of a process that does the work, such as "status" or "maps". */
    String procFile(String name);

    /** The content of the first process's environ file: its variables at exec, each ended by a NUL. */
    String environ();

    /** The mapping that the workload runs on. */
    Mapping memory();
}
