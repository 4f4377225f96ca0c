package dev.benchbook.workload;

import dev.benchbook.model.Schedule;

/** One client's transactions and time, for each second of its variant's own clock. */
final class Timeline {
    final int firstSecond;
    final double[] transactions;
    final double[] latencyNanos;
    final double[] nanos;

    Timeline(Schedule schedule) {
        firstSecond = Stretch.second(-schedule.warmup().toNanos());
        transactions = new double[Stretch.second(schedule.measure().toNanos() - 1) + 1 - firstSecond];
        latencyNanos = new double[transactions.length];
        nanos = new double[transactions.length];
    }

    /** A transaction counts towards each second that it lasts into, in proportion. */
    void addTransaction(Stretch stretch, long began, long ended, long latency) {
        spread(transactions, 1, stretch, began, ended);
        spread(latencyNanos, (double) latency, stretch, began, ended);
    }

    void addTime(Stretch stretch, long from, long to) {
        spread(nanos, (double) (to - from), stretch, from, to);
    }

    /** What lies past the end of the stretch goes to its last second. */
    private void spread(double[] bins, double amount, Stretch stretch, long from, long to) {
        long start = stretch.own(from);
        long end = start + (to - from);
        int last = Math.min(Stretch.second(end), stretch.lastSecond());
        double left = amount;
        for (int second = Stretch.second(start); second < last; second++) {
            long overlap = (second + 1) * Stretch.SECOND - Math.max(start, second * Stretch.SECOND);
            double part = amount * overlap / (end - start);
            bins[second - firstSecond] += part;
            left -= part;
        }
        bins[last - firstSecond] += left;
    }
}
