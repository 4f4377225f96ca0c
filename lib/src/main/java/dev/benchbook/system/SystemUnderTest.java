package dev.benchbook.system;

import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Journal;
import dev.benchbook.model.run.ServerBuild;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Internal. What one variant runs on, resolved for this machine. Making one starts nothing and builds nothing. */
public interface SystemUnderTest {
    /**
     * What a trial takes, in bytes. The figures are estimates until the system has been prepared.
     *
     * @param mapped the mapping that the workload runs on
     * @param memory all memory, the mapping included
     * @param sizeParameter what the user would lower to make it fit
     * @param disk scratch space
     * @param datasets cached datasets, each under a key that is equal for equal ones
     */
    record Footprint(long mapped, long memory, String sizeParameter, long disk, Map<List<String>, Long> datasets) {}

    LaunchPlan plan();

    /** What it offers before it is started. */
    default Capabilities capabilities() {
        return Capabilities.NONE;
    }

    Footprint footprint();

    /** Values that are equal as long as the programs and files that its results depend on are. */
    List<Object> inputs();

    default Optional<ServerBuild> build() {
        return Optional.empty();
    }

    /** Its options that bear on storage, by the names under which a user is told that they differ. */
    default Map<String, String> storageOptions() {
        return Map.of();
    }

    /** Why it cannot be sliced, if that is known only once it is resolved. A clause that can follow "because". */
    default Optional<String> againstSlices() {
        return Optional.empty();
    }

    /** Whether each run of its load is a new process, with no server behind it. */
    default boolean startsAfresh() {
        return false;
    }

    /** Lines for the plan on what will not be done as it was asked for. */
    default List<String> caveats() {
        return List.of();
    }

    /** Throws {@link Unavailable} if it cannot run here, for a reason other than memory or its plan's host changes. */
    default void check() {}

    /** Under the machine's lock: the checks that need programs to be run. All systems do this before any is prepared. */
    default void validate(Preparation preparation) {}

    /** Under the machine's lock: builds what its trials start from. */
    default void prepare(Preparation preparation) {}

    /** Restores what one trial needs. The variants of a round get the same seed. */
    Instance restore(Journal journal, long seed);

    /** The same for the pilot, whose load is started any number of times. */
    default Instance restoreForPilot(Journal journal, long seed) {
        return restore(journal, seed);
    }

    /** What one run takes, if the system is itself the load and has had a dry run. */
    default Duration operationTime() {
        return Duration.ZERO;
    }
}
