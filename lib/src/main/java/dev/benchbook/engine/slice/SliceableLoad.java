package dev.benchbook.engine.slice;

import java.time.Duration;
import java.util.Optional;

/** Internal. What the scheduler asks a load in order to choose and size its slices. */
public interface SliceableLoad {
    /** Whether it can end a slice by itself: it finishes the operations that are under way, and starts no more. */
    default boolean stopsByItself() {
        return false;
    }

    /** Present if it can alternate with other variants. It then does as many runs as fill each {@link Window#slice}. */
    default Optional<Runs> runs() {
        return Optional.empty();
    }

    /** Why it must not be stopped by SIGSTOP in the middle of its work, as a clause that can follow "because".  */
    default Optional<String> againstFreezing() {
        return Optional.empty();
    }

    /** How often, by the wall clock, its system flushes or cleans up what it has written. */
    default Duration maintenanceInterval() {
        return Window.UNLIMITED;
    }

    /** The time that the worker's JVM has spent compiling, if the load's client runs there. */
    default Duration compileTime() {
        return Duration.ZERO;
    }

    /** The length of a phase, given the one that the schedule asks for; {@link Window#UNLIMITED} for a fixed amount of work. */
    default Duration length(Phase phase, Duration scheduled) {
        return scheduled;
    }

    /** For a fixed amount of work: how long the warm-up suggests that it will take. */
    default Optional<Duration> expectedLength() {
        return Optional.empty();
    }

    /** The shortest slice that it can end by itself with little loss, judged from what it has done since the last call. */
    default Duration shortestSlice() {
        return Window.UNLIMITED;
    }

    /**
     * Watches the running load for a moment, and returns how much longer its clients waited off the CPU, on average.
     * Freezing it instead would have let that time pass uncounted. Empty while it is starting or ending.
     */
    default Optional<Duration> sampleWait() throws InterruptedException {
        return Optional.empty();
    }
}
