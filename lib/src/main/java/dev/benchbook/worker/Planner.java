package dev.benchbook.worker;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.benchbook.host.HugePagePool;
import dev.benchbook.load.TrialCosts;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Units;
import dev.benchbook.slice.BlockState;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Says what a run would do, from estimates, and touches nothing. */
final class Planner {
    private static final int MOST_ROUNDS_LISTED = 100;

    private final ResolvedExperiment experiment;
    private final Map<String, String> notRun;
    private final List<Block> blocks;
    private final List<ResolvedVariant> variants;
    private final Map<String, BlockState> states = new LinkedHashMap<>();

    Planner(ResolvedExperiment experiment) {
        this.experiment = experiment;
        notRun = experiment.obstacles();
        blocks = experiment.blocks(notRun.keySet());
        variants = blocks.stream().flatMap(block -> block.variants().stream()).toList();
        blocks.forEach(block -> states.put(block.name(), SliceEligibility.initialState(block, experiment)));
    }

    /** The time of one trial, until the first has been timed. */
    static Duration trialTime(ResolvedExperiment experiment) {
        TrialCosts costs = TrialCosts.of(
                experiment.variants.stream().map(ResolvedVariant::driver).toList(),
                experiment.definition.server(),
                experiment.schedule().order().budget() != null);
        return experiment
                .schedule()
                .warmup()
                .plus(experiment.schedule().measure())
                .plus(costs.overhead());
    }

    Event.Planned plan(long seed) {
        Schedule.Rounds rounds = experiment.schedule().order();
        Duration round = trialTime(experiment).multipliedBy(Math.max(1, variants.size()));
        int count = rounds.budget() == null
                ? rounds.rounds()
                : Math.clamp(rounds.budget().minus(Schedule.RUN_OVERHEAD).dividedBy(round), 1, rounds.rounds());
        Duration duration = variants.isEmpty() ? Duration.ZERO : round.multipliedBy(count);
        Map<List<String>, Long> datasets = new HashMap<>();
        variants.forEach(variant -> datasets.putAll(variant.system().footprint().datasets()));
        return new Event.Planned(
                order(rounds.batched(), count, seed),
                rounds.precision() == null
                        ? duration
                        : Collections.min(List.of(duration, rounds.precision().budget())),
                peak(variant -> variant.system().footprint().memory()),
                peak(variant -> variant.system().footprint().disk())
                        + datasets.values().stream().mapToLong(Long::longValue).sum(),
                hostChanges(),
                method(),
                notRun);
    }

    private boolean together(Block block) {
        return !requireNonNull(states.get(block.name())).whole();
    }

    private List<String> order(boolean batched, int rounds, long seed) {
        if (batched || variants.isEmpty()) {
            return variants.stream()
                    .map(variant -> variant.name() + ", " + rounds + " times")
                    .toList();
        }
        return IntStream.rangeClosed(1, Math.min(MOST_ROUNDS_LISTED, rounds))
                .mapToObj(round -> "round " + round + ": "
                        + RoundOrder.of(round, seed, blocks).stream()
                                .map(entry -> entry.block().describe(together(entry.block())))
                                .collect(joining(", then ")))
                .toList();
    }

    /** The most that the variants which are up together take of something. */
    private long peak(ToLongFunction<ResolvedVariant> size) {
        return blocks.stream()
                .mapToLong(block -> {
                    LongStream sizes = block.variants().stream().mapToLong(size);
                    return together(block) ? sizes.sum() : sizes.max().orElse(0);
                })
                .max()
                .orElse(0);
    }

    private List<String> hostChanges() {
        return Stream.concat(
                        variants.stream()
                                .flatMap(variant -> variant.hostChanges().describe().stream())
                                .distinct(),
                        variants.stream()
                                .flatMap(variant -> variant.hostChanges().pool().stream())
                                .distinct()
                                .flatMap(pool -> growth(pool).stream()))
                .toList();
    }

    private Optional<String> growth(HugePagePool pool) {
        long pages = peak(variant -> variant.hostChanges().pool().equals(Optional.of(pool))
                ? pool.pagesFor(variant.system().footprint().mapped())
                : 0);
        return pages > pool.obtainable()
                ? Optional.of("add about " + pool.describe(pages - pool.usable()) + " to the pool")
                : Optional.empty();
    }

    private List<String> method() {
        return Stream.of(
                        experiment.unbuiltSources().stream()
                                .map(source ->
                                        "after building " + source.describe() + ", which is not in the duration"),
                        states.values().stream()
                                .map(
                                        state -> state.method()
                                                .map(whole -> "whole trials, because " + whole.reason())
                                                .orElse(
                                                        "slices, unless the load is seen to wait off the CPU, or to write in a way that would spill into the other slices")),
                        Stream.ofNullable(experiment.schedule().order().budget())
                                .map(budget -> "as many rounds as " + Units.time(budget) + " allows, each with "
                                        + Units.time(experiment.schedule().warmup()) + " of warm-up and "
                                        + Units.time(experiment.schedule().measure())
                                        + " of measuring for each variant"),
                        experiment.variants.stream().flatMap(variant -> variant.system().caveats().stream()),
                        Stream.ofNullable(experiment.definition.server())
                                .flatMap(server -> server.describeLeftOut().stream()),
                        experiment.unavailableProbes().entrySet().stream()
                                .map(probe -> "without the " + probe.getKey() + " probe. " + probe.getValue()))
                .flatMap(lines -> lines)
                .distinct()
                .toList();
    }
}
