package dev.benchbook.slice;

/**
 * Internal. A started trial as the scheduler drives it. It is paused when the scheduler gets it. No method throws if the
 * trial fails: {@link #working} turns false, and the other methods do no harm.
 */
public interface Participant {
    String name();

    boolean working();

    /** Runs between {@link #resume} and {@link #pause}. */
    VariantClock clock();

    SliceableLoad load();

    /** Lets the system and the load run. */
    void resume();

    /** Freezes them. The time since the last call belongs to this second of the timeline. */
    void pause(int second);

    /** While it runs: the time since the last call belongs to this second of the timeline. */
    void record(int second);

    /** Starts the load. */
    void start(Window window);

    /** Waits for the end of the window, at most for so many nanoseconds. Returns whether it has ended. */
    boolean await(long nanos) throws InterruptedException;

    /** Called while it is paused and has no window, with the whole of the measurement. */
    void beginMeasuring(Window measurement) throws InterruptedException;

    /** Called while it is paused and has no window. */
    void endPhase();

    /** The logarithm of what the work of the measurement that has just ended cost, by its headline metric; NaN if it has none. For the pilot. */
    double logCost();

    /** A count of the bytes that are bound for any disk. */
    long bytesForDisk();

    Writes writes();

    /** Takes the readings, verifies the treatments again and stops the system. */
    void finish();
}
