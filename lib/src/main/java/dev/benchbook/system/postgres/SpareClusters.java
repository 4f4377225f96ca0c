package dev.benchbook.system.postgres;

import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Installation;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Clusters whose trial is over. Restoring one copies only the files that its server changed. */
final class SpareClusters {
    private final Map<Origin, Deque<Cluster>> spare = new HashMap<>();
    private final Set<Origin> origins = new HashSet<>();

    record Origin(Installation installation, Path snapshot) {}

    /** Notes what a variant's data is copied from. */
    void expect(Origin origin) {
        origins.add(origin);
    }

    /** Whether any variant can take any cluster. They are then handed out in the start order, and so are balanced with it. */
    boolean interchangeable() {
        return origins.size() == 1;
    }

    void add(Origin origin, Cluster stopped) {
        spare.computeIfAbsent(origin, _ -> new ArrayDeque<>()).add(stopped);
    }

    Optional<Cluster> take(Origin origin) {
        return Optional.ofNullable(spare.get(origin)).map(Deque::poll);
    }

    /** Removes them all, to make room. */
    void clear() {
        spare.values().forEach(clusters -> clusters.forEach(Cluster::close));
        spare.clear();
    }
}
