package dev.benchbook.engine.slice;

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

    /**
     * What a measurement came to.
     *
     * @param logCost the logarithm of the headline figure, with the sign that makes higher worse; NaN if there is none
     * @param rate operations a second
     */
    record Sample(double logCost, double rate) {
        public static final Sample NONE = new Sample(Double.NaN, Double.NaN);
    }

    /** Of the measurement that has just ended. For the pilot. */
    Sample sample();

    /** A count of the bytes that are bound for any disk. */
    long bytesForDisk();

    Writes writes();

    /** Takes the readings, verifies the treatments again and stops the system. */
    void finish();
}
