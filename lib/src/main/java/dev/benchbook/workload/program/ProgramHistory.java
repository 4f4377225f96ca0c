package dev.benchbook.workload.program;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What a variant's earlier runs have shown of its program. */
final class ProgramHistory {
    private static final long MOST_RUNS = 1_000_000;

    /** Whether a test has shown that the wall clock does not end its runs. */
    boolean ignoresWallClock;

    private long shortestUsual = Long.MAX_VALUE;
    private long runsInTrial;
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

    static long runsIn(Duration time, double nanosEach) {
        return Math.min(MOST_RUNS, Math.round(time.toNanos() / nanosEach));
    }

    /** The number of measured runs. The first trial's stays, so that the scheduler can size slices from the last round. */
    long runsInTrial(Duration measure, double nanosEach) {
        if (runsInTrial == 0) {
            runsInTrial = Math.max(1, runsIn(measure, nanosEach));
        }
        return runsInTrial;
    }
}
