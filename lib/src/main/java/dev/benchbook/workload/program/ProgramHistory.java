package dev.benchbook.workload.program;

import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a variant's earlier runs have shown of its program. */
final class ProgramHistory {
    private static final long MOST_RUNS = 1_000_000;
    /** Between two variants, a program that runs until a time of day gets half of its usual time. Noise hardly makes one this much faster than ever. */
    private static final double CUT_SHORT = 0.7;

    private static final long LONG_FREEZE = 100_000_000;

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

    /** Whether these sliced runs must have ended by the wall clock: they were much shorter than ever, or ended on time although they were frozen for long. */
    boolean areCutShort(List<ProgramRun> runs) {
        return shortestUsual != Long.MAX_VALUE
                && runs.stream().anyMatch(run -> run.nanos() < run.wallNanos())
                && (ProgramRun.meanNanos(runs) < CUT_SHORT * shortestUsual
                        || runs.stream()
                                .allMatch(run -> run.nanos() < run.wallNanos() - LONG_FREEZE
                                        && run.nanos() < 0.75 * run.wallNanos()
                                        && Math.abs(run.wallNanos() - shortestUsual) < LONG_FREEZE / 2));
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
