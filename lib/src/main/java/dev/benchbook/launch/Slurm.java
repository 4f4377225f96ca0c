package dev.benchbook.launch;

import dev.benchbook.failure.Require;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/** Exclusive nodes of a Slurm cluster. They must see Benchbook, PostgreSQL and the results directory under the same paths as this machine. Immutable. */
public final class Slurm implements Place {
    final Route.Queue queue;

    private Slurm(Route.Queue queue) {
        this.queue = queue;
    }

    /** One node of this partition. */
    public static Slurm partition(String name) {
        return new Slurm(new Route.Queue(1, Map.of())).with("partition", name);
    }

    /** Spreads the rounds over this many nodes. A round is never split, so every comparison is within one node. */
    public Slurm nodes(int count) {
        Require.atLeast(1, count, "nodes");
        return new Slurm(new Route.Queue(count, queue.options()));
    }

    /** The account to charge. */
    public Slurm account(String name) {
        return with("account", name);
    }

    /** The time limit for each node's task, rounded up to minutes. Unfinished rounds are resubmitted. */
    public Slurm timeLimit(Duration limit) {
        Require.that(limit.isPositive(), "The time limit must be more than zero.");
        return with("time", Long.toString(Math.ceilDiv(limit.toMillis(), 60_000)));
    }

    /** The features that the nodes must have, as for {@code sbatch --constraint}. */
    public Slurm constraint(String features) {
        return with("constraint", features);
    }

    private Slurm with(String option, String value) {
        Require.that(!value.isBlank(), "The " + option + " is empty. Give one.");
        Map<String, String> options = new TreeMap<>(queue.options());
        options.put(option, value);
        return new Slurm(new Route.Queue(queue.nodes(), options));
    }

    @Override
    public String toString() {
        return queue.nodes() + " of Slurm's nodes";
    }
}
