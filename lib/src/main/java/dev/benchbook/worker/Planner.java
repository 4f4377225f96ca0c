package dev.benchbook.worker;

import static java.util.stream.Collectors.joining;

import dev.benchbook.host.Pool;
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

    static Event.Planned plan(Survey survey, long seed) {
        Schedule schedule = survey.definition.schedule();
        Map<String, String> notRun = survey.obstacles();
        List<List<Subject>> blocks = survey.blocks(notRun.keySet());
        List<Subject> subjects = blocks.stream().flatMap(List::stream).toList();
        Map<String, String> unsliced = Slicing.reasons(blocks, schedule);
        IntFunction<List<Step>> steps = round -> Step.ofRound(
                round,
                seed,
                blocks,
                schedule,
                block -> unsliced.containsKey(block.getFirst().variant.block())
                        ? Optional.empty()
                        : Optional.of(Slicing.length(block, schedule)));
        List<String> order = schedule.batched() || subjects.isEmpty()
                ? subjects.stream()
                        .map(subject -> subject.name() + ", " + schedule.rounds() + " times")
                        .toList()
                : IntStream.rangeClosed(1, Math.min(MOST_ROUNDS_LISTED, schedule.rounds()))
                        .mapToObj(round -> "round " + round + ": "
                                + steps.apply(round).stream()
                                        .map(Step::describe)
                                        .collect(joining(", then ")))
                        .toList();
        Duration duration = Step.trialTime(schedule).multipliedBy((long) schedule.rounds() * subjects.size());
        ToLongFunction<ToLongFunction<Subject>> peak = size -> steps.apply(1).stream()
                .mapToLong(step -> step.subjects().stream().mapToLong(size).sum())
                .max()
                .orElse(0);
        Map<List<String>, Long> datasets = new HashMap<>();
        subjects.forEach(subject -> datasets.put(subject.dataset.recipe(), subject.dataBytes));
        return new Event.Planned(
                order,
                schedule.precision() == null
                        ? duration
                        : Collections.min(List.of(duration, schedule.precision().budget())),
                peak.applyAsLong(Subject::memory),
                peak.applyAsLong(Subject::disk)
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
                                survey.againstPrewarming().stream(),
                                survey.unavailableProbes().entrySet().stream()
                                        .map(probe -> "without the " + probe.getKey() + " probe. " + probe.getValue()))
                        .flatMap(lines -> lines)
                        .distinct()
                        .toList(),
                notRun);
    }

    /** The most that a pool grows by, for the variants that are up together. */
    private static Optional<String> growth(Pool pool, ToLongFunction<ToLongFunction<Subject>> peak) {
        long pages = peak.applyAsLong(subject ->
                        subject.setup.pool().equals(Optional.of(pool)) ? pool.pagesFor(subject.sharedBytes) : 0)
                - pool.usable();
        return pages > pool.obtainable() - pool.usable()
                ? Optional.of("add about " + pool.describe(pages) + " to the pool")
                : Optional.empty();
    }

    private static String method(List<Subject> block, Map<String, String> unsliced) {
        String reason = unsliced.get(block.getFirst().variant.block());
        return reason != null
                ? "whole trials, because " + reason
                : "slices, unless transactions prove too long for them"
                        + (Slicing.storageDifference(block).isPresent() ? " or the load is seen to write" : "");
    }
}
