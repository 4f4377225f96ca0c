package dev.benchbook.workload.jdbc;

import dev.benchbook.model.Schedule;

/** One client's transactions and time, for each second of its variant's own clock. */
final class ClientTimeline {
    final int firstSecond;
    final double[] transactions;
    final double[] latencyNanos;
    final double[] nanos;

    ClientTimeline(Schedule schedule) {
        firstSecond = LoadWindow.second(-schedule.warmup().toNanos());
        transactions = new double[LoadWindow.second(schedule.measure().toNanos() - 1) + 1 - firstSecond];
        latencyNanos = new double[transactions.length];
        nanos = new double[transactions.length];
    }

    /** A transaction counts towards each second that it lasts into, in proportion. */
    void addTransaction(LoadWindow window, long began, long ended, long latency) {
        spread(transactions, 1, window, began, ended);
        spread(latencyNanos, (double) latency, window, began, ended);
    }

    void addTime(LoadWindow window, long from, long to) {
        spread(nanos, (double) (to - from), window, from, to);
    }

    /** What lies past the end of the stretch goes to its last second. */
    private void spread(double[] bins, double amount, LoadWindow window, long from, long to) {
        long start = window.own(from);
        long end = start + (to - from);
        int last = Math.min(LoadWindow.second(end), window.lastSecond());
        double left = amount;
        for (int second = LoadWindow.second(start); second < last; second++) {
            long overlap = (second + 1) * LoadWindow.SECOND - Math.max(start, second * LoadWindow.SECOND);
            double part = amount * overlap / (end - start);
            bins[second - firstSecond] += part;
            left -= part;
        }
        bins[last - firstSecond] += left;
    }
}
