package dev.benchbook.workload.jdbc;

import dev.benchbook.model.Schedule;
import dev.benchbook.slice.Window;

/** One client's transactions and time, for each second of its variant's timeline. */
final class ClientTimeline {
    final int firstSecond;
    final double[] transactions;
    final double[] latencyNanos;
    final double[] nanos;

    ClientTimeline(Schedule schedule) {
        firstSecond = Window.second(-schedule.warmup().toNanos());
        transactions = new double[Window.second(schedule.measure().toNanos() - 1) + 1 - firstSecond];
        latencyNanos = new double[transactions.length];
        nanos = new double[transactions.length];
    }

    /** Splits the transaction among the seconds that it spans, in proportion to the overlap. */
    void addTransaction(LoadWindow window, long began, long ended, long latency) {
        spread(transactions, 1, window, began, ended);
        spread(latencyNanos, (double) latency, window, began, ended);
    }

    void addTime(LoadWindow window, long from, long to) {
        spread(nanos, (double) (to - from), window, from, to);
    }

    /** Any part after the end of the window is added to its last second. */
    private void spread(double[] bins, double amount, LoadWindow window, long from, long to) {
        long start = window.pointAt(from);
        long end = start + (to - from);
        int last = Math.min(Window.second(end), window.lastSecond());
        double left = amount;
        for (int second = Window.second(start); second < last; second++) {
            long overlap = (second + 1) * Window.SECOND - Math.max(start, second * Window.SECOND);
            double part = amount * overlap / (end - start);
            bins[second - firstSecond] += part;
            left -= part;
        }
        bins[last - firstSecond] += left;
    }
}
