package dev.benchbook.workload.program;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.load.Repeats;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What a variant's earlier runs have shown of its program. */
final class ProgramHistory {
    final Repeats repeats = new Repeats();

    /** Whether a test has shown that the wall clock does not end its runs. */
    boolean ignoresWallClock;

    private long shortestUsual = Long.MAX_VALUE;

    private @Nullable Boolean changesFiles;

    void addUnsliced(long nanos) {
        shortestUsual = Math.min(shortestUsual, nanos);
    }

    void add(FirstRun first) {
        addUnsliced(first.usualNanos());
        changesFiles = requireNonNullElse(changesFiles, first.changesFiles());
    }

    boolean changesFiles() {
        return Boolean.TRUE.equals(changesFiles);
    }

    /** The shortest time that a run took when nothing interrupted it; empty if none was timed so. */
    OptionalLong shortestUnsliced() {
        return shortestUsual == Long.MAX_VALUE ? OptionalLong.empty() : OptionalLong.of(shortestUsual);
    }
}
