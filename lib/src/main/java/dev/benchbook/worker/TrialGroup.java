package dev.benchbook.worker;

import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;

import dev.benchbook.model.Schedule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The trials that run at one time: a block in slices, or a single whole trial.
 *
 * @param seed for all that is drawn by chance within the step
 * @param assumesNoWrites whether it would be arranged otherwise if its load were known to write
 */
record TrialGroup(
        int round, List<ResolvedVariant> subjects, @Nullable Duration slice, long seed, boolean assumesNoWrites) {
    /** What a trial takes besides its load, until the first has been timed. */
    private static final Duration OVERHEAD = ofSeconds(3);

    /** A round's steps, in an order that follows from the run's seed and the round alone. */
    static List<TrialGroup> ofRound(
            int round,
            long seed,
            List<List<ResolvedVariant>> blocks,
            Schedule schedule,
            Function<List<ResolvedVariant>, Optional<Duration>> slices) {
        RandomGenerator random = new SplittableRandom(new SplittableRandom(seed).nextLong() + round).split();
        List<TrialGroup> steps = new ArrayList<>();
        for (List<ResolvedVariant> block : shuffled(blocks, random)) {
            Optional<Duration> slice = slices.apply(block);
            if (slice.isEmpty()) {
                shuffled(block, random)
                        .forEach(subject ->
                                steps.add(new TrialGroup(round, List.of(subject), null, random.nextLong(), false)));
            } else {
                steps.add(new TrialGroup(
                        round,
                        block,
                        slice.get(),
                        random.nextLong(),
                        SliceEligibility.assumesNoWrites(block, slice.get(), schedule)));
            }
        }
        return steps;
    }

    /** All trials of the first variant, then all of the next. */
    static List<TrialGroup> batched(int rounds, long seed, List<List<ResolvedVariant>> blocks) {
        RandomGenerator random = new SplittableRandom(seed);
        return blocks.stream()
                .flatMap(List::stream)
                .flatMap(subject -> IntStream.rangeClosed(1, rounds)
                        .mapToObj(round -> new TrialGroup(round, List.of(subject), null, random.nextLong(), false)))
                .toList();
    }

    static <T> List<T> shuffled(List<T> items, RandomGenerator random) {
        List<T> order = new ArrayList<>(items);
        Collections.shuffle(order, random);
        return order;
    }

    static Duration trialTime(Schedule schedule) {
        return schedule.warmup().plus(schedule.measure()).plus(OVERHEAD);
    }

    boolean sliced() {
        return slice != null;
    }

    String describe() {
        return subjects.stream().map(ResolvedVariant::name).collect(joining(" | ")) + (sliced() ? " in slices" : "");
    }
}
