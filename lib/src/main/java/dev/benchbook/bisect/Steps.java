package dev.benchbook.bisect;

import dev.benchbook.failure.BuildFailure;
import dev.benchbook.model.run.Run;
import dev.benchbook.source.Repository;
import java.util.List;
import java.util.Optional;

/** Internal. Measures commits against each other. Each commit is a variant with its short ID as its name, and the first is the baseline. */
public interface Steps {
    /** A stored run of these commits if there is one, and otherwise a new one. Throws {@link BuildFailure} if one does not build. */
    Run measure(List<Repository.Commit> commits);

    /** That run with more rounds; empty if it cannot have any. */
    Optional<Run> extend(List<Repository.Commit> commits, int moreRounds);

    /** Whether there is time for another step. */
    default boolean hasTime() {
        return true;
    }
}
