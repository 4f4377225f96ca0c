package dev.benchbook.load.program;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.load.Repeats;
import dev.benchbook.system.program.FirstRun;
import org.jspecify.annotations.Nullable;

/** What a variant's earlier runs have shown of its program. */
final class ProgramHistory {
    final Repeats repeats = new Repeats();
    private @Nullable Boolean changesFiles;

    void add(FirstRun first) {
        changesFiles = requireNonNullElse(changesFiles, first.changesFiles());
    }

    boolean changesFiles() {
        return Boolean.TRUE.equals(changesFiles);
    }
}
