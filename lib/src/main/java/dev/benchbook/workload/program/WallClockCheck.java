package dev.benchbook.workload.program;

import dev.benchbook.slice.VariantClock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * Finds out whether a program runs until a time of day, and so does less work when it is frozen. Short sliced runs only raise the
 * suspicion, since a noisy machine gives them too. A run that is frozen for most of the time decides it.
 */
final class WallClockCheck {
    /** Between two variants, such a program gets half of its usual time. */
    private static final double SUSPECT = 0.7;

    /** In the test it gets a fifth. */
    private static final double PROVED = 0.5;

    private static final long THAWED_NANOS = 10_000_000;
    private static final long FROZEN_NANOS = 4 * THAWED_NANOS;
    private static final long LONG_FREEZE = 100_000_000;

    /** The runs that it has added to the trial. */
    final List<ProgramRun> runs = new ArrayList<>();

    private final ProgramRunner runner;
    private final ProgramHistory history;
    private final VariantClock clock;

    WallClockCheck(ProgramRunner runner, ProgramHistory history, VariantClock clock) {
        this.runner = runner;
        this.history = history;
        this.clock = clock;
    }

    /** Whether the wall clock ended these runs. Called while the trial runs, and the program does not. */
    boolean endsRuns(List<ProgramRun> sliced) throws InterruptedException {
        if (history.ignoresWallClock || !areSuspect(sliced)) {
            return false;
        }
        // The earlier unsliced runs may have been slow from cold caches.
        runs.addAll(runner.run(ProgramRunner.Request.TIMED, 1, () -> {}));
        history.addUnsliced(runs.getLast().nanos());
        if (!areSuspect(sliced)) {
            return false;
        }
        long limit = (long) (PROVED * history.shortestUnsliced().orElseThrow());
        runs.add(runMostlyFrozen(limit));
        history.ignoresWallClock = runs.getLast().nanos() >= limit;
        return !history.ignoresWallClock;
    }

    /** They were much shorter than ever, or ended on time although they were frozen for long. */
    private boolean areSuspect(List<ProgramRun> sliced) {
        long usual = history.shortestUnsliced().orElse(0);
        return usual > 0
                && sliced.stream().anyMatch(run -> run.nanos() < run.wallNanos())
                && (ProgramRun.meanNanos(sliced) < SUSPECT * usual
                        || sliced.stream()
                                .allMatch(run -> run.nanos() < run.wallNanos() - LONG_FREEZE
                                        && run.nanos() < 0.75 * run.wallNanos()
                                        && Math.abs(run.wallNanos() - usual) < LONG_FREEZE / 2));
    }

    /** Once the run has had {@code limit} nanoseconds of its own, it goes on unfrozen. */
    private ProgramRun runMostlyFrozen(long limit) throws InterruptedException {
        long began = clock.nanoTime();
        runner.start(ProgramRunner.Request.TIMED, 1, clock);
        while (true) {
            Optional<List<ProgramRun>> ended = runner.await(THAWED_NANOS, clock, () -> {});
            if (ended.isPresent()) {
                return ended.get().getFirst();
            }
            if (clock.nanoTime() - began < limit) {
                runner.group.freeze();
                clock.stop();
                TimeUnit.NANOSECONDS.sleep(FROZEN_NANOS);
                clock.start();
                runner.group.thaw();
            }
        }
    }
}
