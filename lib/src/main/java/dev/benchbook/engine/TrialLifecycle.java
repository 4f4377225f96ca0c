package dev.benchbook.engine;

import dev.benchbook.engine.slice.BlockState;
import dev.benchbook.engine.slice.ClientWarmUp;
import dev.benchbook.engine.slice.Participant;
import dev.benchbook.engine.slice.Pilot;
import dev.benchbook.engine.slice.SliceScheduler;
import dev.benchbook.host.Journal;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.run.Moment;
import dev.benchbook.model.run.Trial;
import dev.benchbook.process.ProcessOwner;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/**
 * Takes the trials that are up together from restore to stop, whatever their kind of system. Each step is done to all of them
 * before the next. They are restored, started and stopped in the group's order, which is balanced over rounds.
 */
final class TrialLifecycle {
    private final ResolvedExperiment experiment;
    private final Journal journal;

    sealed interface Outcome {
        record Measured(List<Trial> trials) implements Outcome {}

        /** The machine could not provide what a first trial needs. */
        record Refused(ResolvedVariant variant, String reason) implements Outcome {}

        /** The pilot has given the block its method. */
        record Piloted() implements Outcome {}

        /** Slices proved invalid after they had begun. The block's state now says so. */
        record Invalid() implements Outcome {}
    }

    /**
     * The trials to run.
     *
     * @param position that of the first of these variants in its block's start order, from 1
     * @param first whether these variants have had no trial yet, so that a refusal is not just one failed trial
     */
    record Group(int round, List<ResolvedVariant> variants, int position, long seed, boolean first) {
        /** The round of the pilot or of a {@link ClientWarmUp}, whose trials are not stored. */
        static final int PILOT = 0;

        boolean isPilot() {
            return round == PILOT;
        }
    }

    TrialLifecycle(ResolvedExperiment experiment, Journal journal) {
        this.experiment = experiment;
        this.journal = journal;
    }

    /** Leaves no process and no change to the host behind, however it ends. */
    Outcome run(Group group, BlockState state) throws InterruptedException {
        RandomGenerator random = new SplittableRandom(group.seed());
        List<RunningTrial> trials = new ArrayList<>();
        Deque<ProcessOwner.Lease> hostChanges = new ArrayDeque<>();
        Schedule schedule = state.method()
                .map(method -> method.appliedTo(experiment.schedule()))
                .orElse(experiment.schedule());
        boolean valid = true;
        try {
            for (ResolvedVariant variant : group.variants()) {
                trials.add(RunningTrial.restore(experiment, variant, group, journal));
            }
            trials.forEach(RunningTrial::settle);
            for (RunningTrial trial : trials) {
                Optional<String> refusal = trial.start(schedule, hostChanges::push);
                if (refusal.isPresent() && group.first()) {
                    return new Outcome.Refused(trial.variant, refusal.get());
                }
            }
            // Bit by bit, so that no variant gets better physical memory than another.
            interleave(trials, RunningTrial::prewarmNext, random);
            interleave(trials, RunningTrial::connectNext, random);
            trials.forEach(trial -> trial.verify(Moment.BEFORE));
            if (group.isPilot() && state.method().isPresent()) {
                ClientWarmUp.run(trials.getFirst().participant(), state.pilotTime());
            } else if (group.isPilot()) {
                List<Participant> baselineFirst = trials.stream()
                        .sorted(Comparator.comparing(
                                trial -> trial.variant.variant().reference() != null))
                        .map(RunningTrial::participant)
                        .toList();
                new Pilot(baselineFirst, state, experiment.context.clock(), random).run();
            } else {
                valid = new SliceScheduler(
                                trials.stream().map(RunningTrial::participant).toList(), state, random)
                        .run();
            }
        } finally {
            try {
                trials.forEach(trial -> trial.stop(false));
            } finally {
                hostChanges.forEach(ProcessOwner.Lease::close);
            }
        }
        journal.requireOpen(); // what is cut off by the end of the worker is no failed trial
        if (group.isPilot()) {
            return new Outcome.Piloted();
        }
        return valid
                ? new Outcome.Measured(trials.stream()
                        .map(trial -> trial.result(state.method().orElseThrow()))
                        .toList())
                : new Outcome.Invalid();
    }

    /** Repeats a step for each trial in turn, until it says that it has no more to do. */
    private static void interleave(List<RunningTrial> trials, Predicate<RunningTrial> step, RandomGenerator random) {
        List<RunningTrial> unfinished = new ArrayList<>(trials);
        while (!unfinished.isEmpty()) {
            Collections.shuffle(unfinished, random);
            unfinished.removeIf(step.negate());
        }
    }
}
