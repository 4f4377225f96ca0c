package dev.benchbook.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.benchbook.engine.slice.BlockState;
import dev.benchbook.host.HugePagePool;
import dev.benchbook.load.TrialCosts;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.run.Run;
import dev.benchbook.text.Units;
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

    /** The run that {@code run()} would finish, in place of beginning one. */
    private final Optional<Run> cutShort;

    /** {@code notRun} has the variants that cannot run here, each with the reason. */
    Planner(ResolvedExperiment experiment, Map<String, String> notRun, Optional<Run> cutShort) {
        this.cutShort = cutShort;
        this.experiment = experiment;
        this.notRun = notRun;
        blocks = experiment.blocks(notRun.keySet());
        variants = blocks.stream().flatMap(block -> block.variants().stream()).toList();
    }

    /** The time of one trial, until the first has been timed. */
    static Duration trialTime(ResolvedExperiment experiment) {
        TrialCosts costs = TrialCosts.of(
                experiment.variants.stream().map(ResolvedVariant::driver).toList(), experiment.untreatedOptions());
        return experiment
                .schedule()
                .warmup()
                .plus(experiment.schedule().measure())
                .plus(costs.overhead());
    }

    Event.Planned plan(long seed) {
        blocks.forEach(block -> states.put(block.name(), SliceEligibility.initialState(block, experiment)));
        Schedule.Rounds rounds = cutShort.map(run -> run.status().extension())
                .map(extension -> Schedule.Rounds.of(extension.to()))
                .orElse(experiment.schedule().order());
        Duration trial = trialTime(experiment);
        Duration pilots = pilots(trial);
        int count = rounds.budget() == null
                ? rounds.rounds()
                : Math.clamp(
                        rounds.budget()
                                .minus(Schedule.RUN_OVERHEAD)
                                .minus(pilots)
                                .dividedBy(trial.multipliedBy(Math.max(1, variants.size()))),
                        rounds.guaranteed(),
                        rounds.rounds());
        List<Integer> left = IntStream.rangeClosed(1, count)
                .filter(round -> !variants.stream().allMatch(variant -> isDone(variant, round)))
                .boxed()
                .toList();
        Duration duration = trial.multipliedBy(variants.stream()
                        .mapToLong(variant -> rounds.batched() ? trialsLeft(variant, left) : left.size())
                        .sum())
                .plus(pilots);
        Map<List<String>, Long> datasets = new HashMap<>();
        variants.forEach(variant -> datasets.putAll(variant.system().footprint().datasets()));
        return new Event.Planned(
                order(
                        rounds.batched(),
                        left,
                        cutShort.map(run -> run.header().seed()).orElse(seed)),
                rounds.precision() == null
                        ? duration
                        : Collections.min(List.of(duration, rounds.precision().budget())),
                peak(variant -> variant.system().footprint().memory()),
                peak(variant -> variant.system().footprint().disk())
                        + datasets.values().stream().mapToLong(Long::longValue).sum(),
                hostChanges(),
                method(count),
                notRun);
    }

    private Duration pilots(Duration trial) {
        Duration start = trial.minus(experiment.schedule().warmup())
                .minus(experiment.schedule().measure());
        Duration clientWarmUp = blocks.stream()
                .filter(block ->
                        SliceEligibility.forClientWarmUp(block, state(block)).isPresent())
                .map(block -> state(block).pilotTime().plus(start))
                .findFirst()
                .orElse(Duration.ZERO);
        return blocks.stream()
                .filter(block -> together(block)
                        && cutShort.stream()
                                .allMatch(run -> run.trialsOf(block.name()).isEmpty()))
                .map(block -> state(block)
                        .pilotTime()
                        .plus(start.multipliedBy(block.variants().size())))
                .reduce(clientWarmUp, Duration::plus);
    }

    private BlockState state(Block block) {
        return requireNonNull(states.get(block.name()));
    }

    private boolean isDone(ResolvedVariant variant, int round) {
        return cutShort.stream()
                .flatMap(run -> run.trialsOf(variant.name()).stream())
                .anyMatch(trial -> trial.round() == round);
    }

    private long trialsLeft(ResolvedVariant variant, List<Integer> rounds) {
        return rounds.stream().filter(round -> !isDone(variant, round)).count();
    }

    private boolean together(Block block) {
        return !state(block).whole();
    }

    private List<String> order(boolean batched, List<Integer> rounds, long seed) {
        if (batched || variants.isEmpty()) {
            return variants.stream()
                    .filter(variant -> trialsLeft(variant, rounds) > 0)
                    .map(variant -> variant.name() + ", " + Units.count(trialsLeft(variant, rounds), "trial"))
                    .toList();
        }
        return rounds.stream()
                .limit(MOST_ROUNDS_LISTED)
                .map(round -> "round " + round + ": "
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

    private List<String> method(int rounds) {
        return Stream.of(
                        cutShort.stream()
                                .map(run -> "finishing the run " + run.header().id() + ", which was cut short after "
                                        + Units.count(run.trials().size(), "trial") + "; only the rest is shown"),
                        experiment.unbuiltSources().stream()
                                .map(source ->
                                        "after building " + source.describe() + ", which is not in the duration"),
                        states.values().stream()
                                .map(
                                        state -> state.method()
                                                .map(whole -> "whole trials, because " + whole.reason())
                                                .orElse(
                                                        "a pilot measures what slices do to the load, and chooses their length or whole trials")),
                        Stream.ofNullable(experiment.schedule().order().budget())
                                .map(budget -> "as many rounds as " + Units.time(budget) + " allows, at a guess "
                                        + rounds + ", each with "
                                        + Units.time(experiment.schedule().warmup()) + " of warm-up and "
                                        + Units.time(experiment.schedule().measure())
                                        + " of measuring for each variant"),
                        experiment.variants.stream().flatMap(variant -> variant.system().caveats().stream()),
                        Stream.ofNullable(experiment.definition.system()).flatMap(server -> server.note().stream()),
                        experiment.unavailableProbes().entrySet().stream()
                                .map(probe -> "without the " + probe.getKey() + " probe. " + probe.getValue()))
                .flatMap(lines -> lines)
                .distinct()
                .toList();
    }
}
