package dev.benchbook.model.workload;

import dev.benchbook.failure.Require;
import java.util.ArrayList;
import java.util.List;

/**
 * Internal. How {@code pgbench --initialize} makes its tables.
 *
 * @param partitions of the accounts; 0 for a plain table
 * @param hash whether they are partitioned by hash, and not by range
 */
public record PgbenchTables(int partitions, boolean hash, int fillfactor) {
    public static final PgbenchTables PLAIN = new PgbenchTables(0, false, 100);

    public PgbenchTables {
        Require.atLeast(0, partitions, "partitions");
        Require.that(
                fillfactor >= 10 && fillfactor <= 100,
                "fillfactor is " + fillfactor + ". Give a percentage from 10 to 100.");
    }

    public PgbenchTables withPartitions(int count, String method) {
        Require.that(
                method.matches("range|hash"), "There is no partition method \"" + method + "\". Choose range or hash.");
        return new PgbenchTables(count, method.equals("hash"), fillfactor);
    }

    /** The options for pgbench; none for its defaults. */
    public List<String> options() {
        List<String> options = new ArrayList<>();
        if (partitions > 0) {
            options.addAll(List.of("--partitions=" + partitions, "--partition-method=" + (hash ? "hash" : "range")));
        }
        if (fillfactor != PLAIN.fillfactor) {
            options.add("--fillfactor=" + fillfactor);
        }
        return options;
    }

    /** The words that a workload's description gains, each after a comma. */
    String describe() {
        return (partitions == 0
                        ? ""
                        : ", " + partitions + (hash ? " hash" : " range")
                                + (partitions == 1 ? " partition" : " partitions"))
                + (fillfactor == PLAIN.fillfactor ? "" : ", fillfactor " + fillfactor);
    }
}
