package dev.benchbook.worker;

import static java.util.stream.Collectors.joining;

import dev.benchbook.host.HugePagePool;
import dev.benchbook.model.Schedule;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Says what a run would do, from estimates, and touches nothing. */
final class Planner {
    private static final int MOST_ROUNDS_LISTED = 100;

    private Planner() {}

    static Event.Planned plan(ResolvedExperiment experiment, long seed) {
        Schedule schedule = experiment.definition.schedule();
        Map<String, String> notRun = experiment.obstacles();
        List<List<ResolvedVariant>> blocks = experiment.blocks(notRun.keySet());
        List<ResolvedVariant> subjects = blocks.stream().flatMap(List::stream).toList();
        Map<String, String> unsliced = SliceEligibility.reasons(blocks, schedule);
        IntFunction<List<TrialGroup>> steps = round -> TrialGroup.ofRound(
                round,
                seed,
                blocks,
                schedule,
                block -> unsliced.containsKey(block.getFirst().variant.block())
                        ? Optional.empty()
                        : Optional.of(SliceEligibility.length(block, schedule)));
        List<String> order = schedule.order().batched() || subjects.isEmpty()
                ? subjects.stream()
                        .map(subject -> subject.name() + ", " + schedule.order().rounds() + " times")
                        .toList()
                : IntStream.rangeClosed(
                                1, Math.min(MOST_ROUNDS_LISTED, schedule.order().rounds()))
                        .mapToObj(round -> "round " + round + ": "
                                + steps.apply(round).stream()
                                        .map(TrialGroup::describe)
                                        .collect(joining(", then ")))
                        .toList();
        Duration duration = TrialGroup.trialTime(schedule)
                .multipliedBy((long) schedule.order().rounds() * subjects.size());
        ToLongFunction<ToLongFunction<ResolvedVariant>> peak = size -> steps.apply(1).stream()
                .mapToLong(step -> step.subjects().stream().mapToLong(size).sum())
                .max()
                .orElse(0);
        Map<List<String>, Long> datasets = new HashMap<>();
        subjects.forEach(subject -> datasets.put(subject.dataset.recipe(), subject.dataBytes));
        return new Event.Planned(
                order,
                schedule.order().precision() == null
                        ? duration
                        : Collections.min(
                                List.of(duration, schedule.order().precision().budget())),
                peak.applyAsLong(ResolvedVariant::memory),
                peak.applyAsLong(ResolvedVariant::disk)
                        + datasets.values().stream().mapToLong(Long::longValue).sum(),
                Stream.concat(
                                subjects.stream()
                                        .flatMap(subject -> subject.setup.changes().stream())
                                        .distinct(),
                                subjects.stream()
                                        .flatMap(subject -> subject.setup.pool().stream())
                                        .distinct()
                                        .flatMap(pool -> growth(pool, peak).stream()))
                        .toList(),
                Stream.of(
                                blocks.stream().map(block -> method(block, unsliced)),
                                experiment.againstPrewarming().stream(),
                                experiment.unavailableProbes().entrySet().stream()
                                        .map(probe -> "without the " + probe.getKey() + " probe. " + probe.getValue()))
                        .flatMap(lines -> lines)
                        .distinct()
                        .toList(),
                notRun);
    }

    /** The most that a pool grows by, for the variants that are up together. */
    private static Optional<String> growth(HugePagePool pool, ToLongFunction<ToLongFunction<ResolvedVariant>> peak) {
        long pages = peak.applyAsLong(subject ->
                        subject.setup.pool().equals(Optional.of(pool)) ? pool.pagesFor(subject.sharedBytes) : 0)
                - pool.usable();
        return pages > pool.obtainable() - pool.usable()
                ? Optional.of("add about " + pool.describe(pages) + " to the pool")
                : Optional.empty();
    }

    private static String method(List<ResolvedVariant> block, Map<String, String> unsliced) {
        String reason = unsliced.get(block.getFirst().variant.block());
        return reason != null
                ? "whole trials, because " + reason
                : "slices, unless transactions prove too long for them"
                        + (SliceEligibility.storageDifference(block).isPresent()
                                ? " or the load is seen to write"
                                : "");
    }
}
