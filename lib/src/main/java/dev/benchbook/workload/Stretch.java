package dev.benchbook.workload;

/**
 * A spell of load on one server: a slice, or all of a whole trial's warm-up or measurement. Times are nanoseconds.
 *
 * @param start by {@code System.nanoTime}
 * @param ownStart on the variant's own clock, which runs only under load and is 0 where measuring begins
 * @param dropped how much of its start is not counted
 */
record Stretch(int target, long start, long ownStart, long length, long dropped) {
    static final long SECOND = 1_000_000_000;

    long own(long nanoTime) {
        return ownStart + nanoTime - start;
    }

    boolean counts(long own) {
        return own >= ownStart + dropped && own < ownStart + length;
    }

    static int second(long own) {
        return (int) Math.floorDiv(own, SECOND);
    }
}
