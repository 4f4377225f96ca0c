package dev.benchbook.postgres;

import dev.benchbook.text.Units;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Internal. The data that a workload starts from.
 *
 * @param recipe the inputs that determine the content: datasets with equal recipes are identical
 * @param bytes the approximate size on disk
 * @param repeatable false if the recipe does not fully determine the content, so that every run must rebuild it
 */
public record Dataset(List<String> recipe, long bytes, boolean repeatable, Loader loader, Loader afterVacuum) {
    /** A cluster with no tables of its own. */
    public static final Dataset EMPTY = new Dataset(List.of(), 40 * Units.MB, true, _ -> {}, _ -> {});

    /** This data, and then that. */
    public Dataset then(Dataset more) {
        return new Dataset(
                Stream.concat(recipe.stream(), more.recipe.stream()).toList(),
                bytes + more.bytes - EMPTY.bytes,
                repeatable && more.repeatable,
                cluster -> {
                    loader.load(cluster);
                    more.loader.load(cluster);
                },
                cluster -> {
                    afterVacuum.load(cluster);
                    more.afterVacuum.load(cluster);
                });
    }

    public interface Loader {
        void load(Cluster cluster) throws SQLException;
    }
}
