package dev.benchbook.engine;

import static java.time.Duration.ofNanos;

import dev.benchbook.engine.slice.Clock;
import dev.benchbook.model.Schedule;
import java.time.Duration;
import java.util.Optional;
import org.apache.commons.lang3.ObjectUtils;

/** Times a run's trials, and from that says how long it has left and whether its budget covers another round. */
final class RunTimer {
    private final Clock clock;
    private final long began;
    private final Schedule.Rounds rounds;
    private final Duration estimate;
    private final int earlierTrials;
    private Duration inTrials = Duration.ZERO;
    private int timedTrials;

    /** {@code earlierTrials} were stored before the run was resumed, and count against its budget. */
    RunTimer(ResolvedExperiment experiment, Schedule.Rounds rounds, long began, int earlierTrials) {
        clock = experiment.context.clock();
        estimate = Planner.trialTime(experiment);
        this.rounds = rounds;
        this.began = began;
        this.earlierTrials = earlierTrials;
    }

    /** Counts the time since {@code from} as that of so many stored trials. */
    void add(long from, int trials) {
        inTrials = inTrials.plusNanos(clock.nanoTime() - from);
        timedTrials += trials;
    }

    Duration elapsed() {
        return ofNanos(clock.nanoTime() - began);
    }

    private Duration trialTime() {
        return timedTrials == 0 ? estimate : inTrials.dividedBy(timedTrials);
    }

    /** A precision's budget is for the rounds alone. */
    private Optional<Duration> budgetLeft() {
        return Optional.ofNullable(rounds.precision())
                .map(precision -> precision.budget().minus(inTrials))
                .or(() -> Optional.ofNullable(rounds.budget())
                        .map(budget -> budget.minus(Schedule.RUN_OVERHEAD).minus(elapsed())))
                .map(left -> left.minus(trialTime().multipliedBy(earlierTrials)));
    }

    boolean timeIsUp(int trialsInRound) {
        return budgetLeft()
                .filter(left -> left.compareTo(trialTime().multipliedBy(trialsInRound)) < 0)
                .isPresent();
    }

    /** What is still to run of so many rounds. */
    private Duration timeFor(int count, int trialsInRound) {
        return trialTime().multipliedBy(Math.max(0, (long) count * trialsInRound - earlierTrials - timedTrials));
    }

    Duration left(int trialsInRound) {
        Duration all = timeFor(rounds.rounds(), trialsInRound);
        return budgetLeft()
                .filter(left -> left.compareTo(all) < 0)
                .map(left -> ObjectUtils.max(left, timeFor(rounds.guaranteed(), trialsInRound)))
                .orElse(all);
    }
}
