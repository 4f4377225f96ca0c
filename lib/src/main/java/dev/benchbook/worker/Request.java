package dev.benchbook.worker;

import dev.benchbook.host.Folders;
import dev.benchbook.model.Definition;
import dev.benchbook.store.Store;
import java.nio.file.Path;
import java.util.List;

/**
 * Internal. What a worker is asked to do.
 *
 * @param seed for a new run; one that is being finished keeps its own
 * @param results the folder to store in; a relative one is in Benchbook's home on the worker's machine
 * @param share the only rounds to run; none for all
 */
public record Request(Mode mode, Definition definition, long seed, String results, List<Integer> share) {
    public enum Mode {
        PLAN,
        RUN,
        RUN_OR_LOAD
    }

    public Store store() {
        return new Store(
                Path.of(results).isAbsolute()
                        ? Path.of(results)
                        : Folders.own("results").resolve(results));
    }
}
