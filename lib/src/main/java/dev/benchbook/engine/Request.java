package dev.benchbook.engine;

import dev.benchbook.host.Directories;
import dev.benchbook.model.Definition;
import dev.benchbook.store.Store;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Internal. What a worker is asked to do.
 *
 * @param moreRounds how many to add, for {@link Mode#EXTEND}
 * @param seed for a new run; one that is being finished keeps its own
 * @param results the folder to store in; a relative one is in Benchbook's home on the worker's machine
 * @param share the only rounds to run; none for all
 * @param rebuild whether cached datasets are to be built again
 * @param began when the run began, if that was in another worker; a dataset that has been built since is new enough
 */
public record Request(
        Mode mode,
        int moreRounds,
        Definition definition,
        long seed,
        String results,
        List<Integer> share,
        boolean rebuild,
        @Nullable Instant began) {
    public enum Mode {
        PLAN,
        RUN,
        RUN_OR_LOAD,
        EXTEND
    }

    /** Whether a finished run may stand in for a new one. */
    public boolean mayLoad() {
        return mode == Mode.RUN_OR_LOAD && !rebuild;
    }

    public Store store() {
        return new Store(
                Path.of(results).isAbsolute()
                        ? Path.of(results)
                        : Directories.own("results").resolve(results));
    }
}
