package dev.benchbook.postgres;

import dev.benchbook.model.Units;
import java.sql.SQLException;
import java.util.List;

/**
 * Internal. The data that a workload starts from.
 *
 * @param recipe all that decides the content: two datasets with equal recipes are the same
 * @param bytes roughly what it takes on disk
 * @param repeatable false if the recipe cannot tell all, so that every run has to build it
 */
public record Dataset(List<String> recipe, long bytes, boolean repeatable, Loader loader, Loader afterVacuum) {
    /** A cluster with no tables of its own. */
    public static final Dataset EMPTY = new Dataset(List.of(), 40 * Units.MB, true, _ -> {}, _ -> {});

    public interface Loader {
        void load(Cluster cluster) throws SQLException;
    }
}
