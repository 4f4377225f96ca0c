package dev.benchbook.load;

import dev.benchbook.engine.slice.SliceableLoad;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Moment;
import dev.benchbook.model.run.Readings;
import dev.benchbook.probe.Probe;
import java.util.List;
import java.util.Set;

/**
 * Internal. The load of one trial. It runs in windows that the scheduler starts, and takes all its times from the variant's
 * clock. A {@link BenchbookException} fails the trial.
 */
public interface Load extends SliceableLoad, AutoCloseable {
    /** The probes that are always on for this kind of load. */
    List<Probe> probes();

    /** Connects the next client. Returns whether there are more. */
    default boolean connectNext() {
        return false;
    }

    /** The evidence that only the load has, such as the settings of its sessions. */
    default List<Evidence> evidence(Moment moment) {
        return List.of();
    }

    /** Does what is no part of the measurement, such as connecting, if it cannot be done earlier. The system runs, and so does the clock. */
    default void prepare(Window measurement) throws InterruptedException {}

    /** Starts it for this window, and returns at once. */
    void start(Window window);

    /** Waits for the end of the window, at most for so many nanoseconds. Returns whether it has ended. */
    boolean await(long nanos) throws InterruptedException;

    /** Freezes any processes of its own. Returns the nanoseconds for which they worked on before they stopped. */
    default long pause() {
        return 0;
    }

    /** The PIDs of those processes of the system that need no freezing, as they wait for it. */
    default Set<Long> idleProcesses() {
        return Set.of();
    }

    /** The system is about to be thawed. The variant's clock is still stopped. */
    default void beforeResume() {}

    /** The system has been thawed. Thaws any processes of its own. */
    default void resume() {}

    /** A phase is over, and the system runs. Makes the system's statistics of the load up to date. */
    default void endPhase() {}

    /** What the measured windows came to, in so many seconds of the variant's time. */
    Outcome outcome(double seconds);

    @Override
    void close();

    public record Outcome(Readings readings, LoadTotals totals) {}
}
