package dev.benchbook.load.jdbc;

import dev.benchbook.process.Affinity;
import java.util.List;

/**
 * The CPU on which a client and its backend begin each slice, the same on every server. Linux leaves a process where it
 * last ran, so otherwise one server can keep a better placement for seconds. Both are unpinned after one transaction.
 */
record SliceAffinity(List<Integer> own, List<Integer> all) {
    static SliceAffinity of(int client, List<Integer> cpus) {
        return new SliceAffinity(List.of(cpus.get(client % cpus.size())), cpus);
    }

    void pin(long backend) {
        Affinity.move(0, own);
        Affinity.move(backend, own);
    }

    void unpin(long backend) {
        Affinity.move(0, all);
        Affinity.move(backend, all);
    }
}
