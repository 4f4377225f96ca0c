package dev.benchbook.probe;

/** The measured time for which the load has been on one variant, the dropped starts of slices included. */
final class LoadClock {
    private long entered;
    private long nanos;

    void enter() {
        entered = System.nanoTime();
    }

    void leave(int second) {
        long now = System.nanoTime();
        nanos += second >= 0 ? now - entered : 0;
        entered = now;
    }

    double seconds() {
        return nanos / 1e9;
    }
}
