package dev.benchbook.workload;

import dev.benchbook.process.Placing;
import java.util.List;

/**
 * The CPU on which a client and its backend begin each slice, the same on every server. Linux leaves a process where it
 * last ran, so otherwise one server can keep a lucky placement for seconds. After one transaction both are free to move.
 */
record Seat(List<Integer> own, List<Integer> all) {
    static Seat of(int client, List<Integer> cpus) {
        return new Seat(List.of(cpus.get(client % cpus.size())), cpus);
    }

    void take(long backend) {
        Placing.move(0, own);
        Placing.move(backend, own);
    }

    void leave(long backend) {
        Placing.move(0, all);
        Placing.move(backend, all);
    }
}
