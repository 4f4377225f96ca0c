package dev.benchbook.system;

import dev.benchbook.host.Host;
import dev.benchbook.host.Mapping;
import dev.benchbook.host.PageSample;
import dev.benchbook.model.run.Moment;
import java.util.List;
import java.util.Optional;

/** Internal. A running system as /proc shows it. Treatments are verified from this. */
public interface ProcessView {
    /** What it offers to its load, its treatments and the probes once it has started. */
    default Capabilities capabilities() {
        return Capabilities.NONE;
    }

    /** A file of a process that does the work, such as "status" or "maps". */
    String procFile(String name);

    /** The content of the first process's environ file: its variables at exec, each ended by a NUL. */
    String environ();

    /** The mapping that the workload runs on; of several, the one with most in use. */
    Mapping memory();

    /** All the mappings that the workload runs on. */
    default List<Mapping> mappings() {
        return List.of(memory());
    }

    /** Whether the memory that it has is what the load runs on. A server may allocate that only under load. */
    default boolean hasItsMemory(Moment moment) {
        return true;
    }

    /** Whether there is a process to look at. A program's processes come and go. */
    default boolean isVisible(Moment moment) {
        return true;
    }

    /** The sizes of the pages behind these of its mappings. Empty if this account may not see them. */
    default Optional<PageSample> samplePages(Host host, List<Mapping> mappings) {
        return Host.amountOf(procFile("status"), "Pid").flatMap(pid -> PageSample.of(host, pid, mappings));
    }
}
