package dev.benchbook.slice;

import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** Internal. What the scheduler asks a load in order to choose and size its slices. */
public interface SliceableLoad {
    /** None if the load can only run whole. */
    Set<SliceEnd> sliceEnds();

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

    /** The number of clients that work side by side. */
    default int clients() {
        return 1;
    }

    /**
     * Watches the running load for a moment, and returns how much longer its clients waited off the CPU, on average.
     * Freezing it instead would have let that time pass uncounted. Empty while it is starting or ending.
     */
    default Optional<Duration> sampleWait() throws InterruptedException {
        return Optional.empty();
    }
}
