package dev.benchbook.engine.slice;

import java.util.stream.IntStream;

/** Internal. A sum for each second of a variant's timeline. Positions on it are in nanoseconds. */
public final class Timeline {
    private final int firstSecond;
    private final double[] sums;

    public Timeline(int firstSecond, int seconds) {
        this.firstSecond = firstSecond;
        sums = new double[seconds];
    }

    /** Splits an amount among the seconds that a span overlaps, in proportion. Any part past the end goes to the last second. */
    public void add(double amount, long start, long end) {
        add(amount, start, end, firstSecond + sums.length - 1);
    }

    /** The same, as if the timeline ended with this second. */
    public void add(double amount, long start, long end, int lastSecond) {
        int last = Math.min(Window.second(end), lastSecond);
        double left = amount;
        for (int second = Window.second(start); second < last; second++) {
            long overlap = (second + 1) * Window.SECOND - Math.max(start, second * Window.SECOND);
            double part = amount * overlap / (end - start);
            sums[second - firstSecond] += part;
            left -= part;
        }
        sums[last - firstSecond] += left;
    }

    public double at(int second) {
        return sums[second - firstSecond];
    }

    public IntStream seconds() {
        return IntStream.range(firstSecond, firstSecond + sums.length);
    }

    /** This sum in a second, over the time that {@code nanos} has for that second. */
    public double perSecond(int second, Timeline nanos) {
        return Window.SECOND * at(second) / nanos.at(second);
    }
}
