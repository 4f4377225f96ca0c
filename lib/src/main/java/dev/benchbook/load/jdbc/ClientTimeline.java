package dev.benchbook.load.jdbc;

import dev.benchbook.engine.slice.Timeline;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.model.Schedule;

/** One client's transactions and time, for each second of its variant's timeline. */
final class ClientTimeline {
    final int firstSecond;
    final Timeline transactions;
    final Timeline latencyNanos;
    final Timeline nanos;

    ClientTimeline(Schedule schedule) {
        firstSecond = Window.second(-schedule.warmup().toNanos());
        int seconds = Window.second(schedule.measure().toNanos() - 1) + 1 - firstSecond;
        transactions = new Timeline(firstSecond, seconds);
        latencyNanos = new Timeline(firstSecond, seconds);
        nanos = new Timeline(firstSecond, seconds);
    }

    void addTransaction(LoadWindow window, long began, long ended, long latency) {
        transactions.add(1, window.pointAt(began), window.pointAt(ended), window.lastSecond());
        latencyNanos.add((double) latency, window.pointAt(began), window.pointAt(ended), window.lastSecond());
    }

    void addTime(LoadWindow window, long from, long to) {
        nanos.add((double) (to - from), window.pointAt(from), window.pointAt(to), window.lastSecond());
    }
}
