package dev.benchbook.system;

import dev.benchbook.engine.slice.Writes;
import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Host;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Moment;
import dev.benchbook.model.run.Readings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Internal. One fresh start of a system under test. The trial lifecycle calls the steps in the order in which they stand here.
 * A {@link BenchbookException} fails the trial.
 */
public interface Instance extends ProcessView {
    /** Finishes any writing that restoring has left to do. */
    default void settle() {}

    /** Throws {@link Unavailable} if the machine refuses what the plan needs. */
    void start();

    /** Starts the companions that its plan has. {@link #stop} ends them. */
    default List<Companion> startCompanions(long seed) {
        return List.of();
    }

    /** Warms the next part of its caches. Returns whether there is more. */
    default boolean prewarmNext() {
        return false;
    }

    /** Its own evidence, beyond that of the plan and the treatments. */
    List<Evidence> evidence(Moment moment);

    /** Freezes its processes, except those with these PIDs. Returns the nanoseconds for which they worked on before they stopped. */
    long pause(Set<Long> exempt);

    /** Thaws them, and calls back just before it comes to those that do the load's work. */
    void resume(Runnable beforeWorkers);

    /** The PIDs of all its processes. */
    List<Long> processes();

    /** What it has written since its first evidence was read. It is not paused. */
    default Writes writes() {
        return Writes.NONE;
    }

    /** See {@link Host#bytesForDisk}. */
    default long bytesForDisk(Host host) {
        return host.bytesForDisk();
    }

    /** What was drawn by chance for it, its settings and its warnings. */
    default Report report() {
        return new Report(Map.of(), Map.of(), Readings.NONE);
    }

    /**
     * Called when its trial has failed. Returns the cause, if that lies in the system and the failure only followed from it. It ends the run if
     * the cause would fail every later trial too, such as a full disk.
     */
    default Optional<String> diagnose() {
        return Optional.empty();
    }

    /** Ends its processes. With {@code keepData}, it stops cleanly, and the system's next instance goes on with its data. */
    void stop(boolean keepData);

    record Report(Map<String, String> drawn, Map<String, String> settings, Readings readings) {}
}
