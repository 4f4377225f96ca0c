package dev.benchbook.experiment;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.failure.Require;
import dev.benchbook.load.TrialCosts;
import dev.benchbook.load.WorkloadDriver;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.SystemSpec;
import dev.benchbook.model.Variant;
import dev.benchbook.system.Capabilities;
import dev.benchbook.text.Units;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What has been said about an experiment's schedule. A null has not been set. Only a fresh copy is ever changed. */
final class ScheduleOptions {

    private static final int DEFAULT_ROUNDS = 8;

    @Nullable
    Duration warmup;

    @Nullable
    Duration measure;

    @Nullable
    Duration slice;

    @Nullable
    Duration timeout;

    @Nullable
    Duration budget;

    @Nullable
    Integer rounds;

    @Nullable
    Long seed;

    Schedule.@Nullable Precision precision;

    @Nullable
    Double gate;

    int fewest;
    boolean whole;
    boolean batched;
    boolean prewarm = true;
    boolean warmupMayGrow = true;
    int resetEvery = 1;

    /** The options that give this schedule again. */
    static ScheduleOptions of(Schedule schedule) {
        ScheduleOptions options = new ScheduleOptions();
        options.warmup = schedule.warmup();
        options.warmupMayGrow = schedule.warmupMayGrow();
        options.measure = schedule.measure();
        options.slice = schedule.slicing().slice();
        options.timeout = schedule.timeout();
        options.budget = schedule.order().budget();
        options.rounds = schedule.order().rounds();
        options.precision = schedule.order().precision();
        options.gate = schedule.order().gate();
        options.fewest = schedule.order().fewest();
        options.whole = schedule.slicing().whole();
        options.batched = schedule.order().batched();
        options.prewarm = schedule.data().prewarm();
        options.resetEvery = schedule.data().resetEvery();
        return options;
    }

    static void requireRounds(int count) {
        Require.that(
                count >= 1 && count <= Schedule.MAX_ROUNDS,
                "rounds is " + count + ". Give 1 to " + Schedule.MAX_ROUNDS + ".");
    }

    ScheduleOptions copy() {
        ScheduleOptions copy = new ScheduleOptions();
        copy.warmup = warmup;
        copy.measure = measure;
        copy.slice = slice;
        copy.timeout = timeout;
        copy.budget = budget;
        copy.rounds = rounds;
        copy.seed = seed;
        copy.precision = precision;
        copy.gate = gate;
        copy.fewest = fewest;
        copy.whole = whole;
        copy.batched = batched;
        copy.prewarm = prewarm;
        copy.warmupMayGrow = warmupMayGrow;
        copy.resetEvery = resetEvery;
        return copy;
    }

    /** The schedule for variants with these drivers, with all that was left open filled in. */
    Schedule schedule(List<WorkloadDriver> drivers, Capabilities system) {
        Require.that(
                !(batched && precision != null),
                "A batched order cannot stop at a precision, as it has no rounds to look at. Keep one of the two.");
        Require.that(
                gate == null || precision == null, "gate and untilPrecision both decide when the run ends. Keep one.");
        Require.that(
                fewest == 0 || budget != null, "atLeast goes with within(time). For a fixed number, say rounds(n).");
        Duration given = warmup != null
                ? warmup
                : drivers.stream()
                        .flatMap(driver -> driver.ownWarmup().stream())
                        .max(Comparator.naturalOrder())
                        .orElse(null);
        if (budget == null) {
            TrialCosts usual = drivers.stream().allMatch(WorkloadDriver::prefersShortTrials)
                    ? TrialCosts.of(drivers, system)
                    : new TrialCosts(Duration.ZERO, Schedule.DEFAULT_WARMUP, Schedule.DEFAULT_MEASURE);
            return schedule(requireNonNullElse(given, usual.warmup()), requireNonNullElse(measure, usual.measure()));
        }
        Require.that(
                !batched, "A batched order needs its number of rounds beforehand. Leave out batched() or within().");
        Require.that(precision == null, "untilPrecision has a time budget of its own. Leave out that or within().");
        TrialCosts costs = TrialCosts.of(drivers, system);
        // Without prewarming, the warm-up has the caches to fill.
        Duration chosenWarmup = requireNonNullElse(given, prewarm ? costs.warmup() : Schedule.DEFAULT_WARMUP);
        TimeBudget time =
                new TimeBudget(budget, drivers.size(), costs.overhead().plus(chosenWarmup));
        Duration chosenMeasure = requireNonNullElse(
                measure, rounds == null ? time.bestMeasure(costs.measure()) : time.measureFor(rounds, costs.measure()));
        Schedule chosen = schedule(chosenWarmup, chosenMeasure);
        int counted = chosen.order().guaranteed();
        Duration least = chosenWarmup.plus(chosenMeasure).multipliedBy((long) counted * drivers.size());
        Require.that(
                least.compareTo(budget) < 0 || fewest > 0 || counted == 1,
                Units.time(budget) + " is too short: " + counted + " rounds of " + Units.count(drivers.size(), "trial")
                        + " take "
                        + Units.time(least)
                        + " without their overhead, and fewer give no verdict. Give within() more time, or have fewer variants or a shorter warmup() and measure().");
        return chosen;
    }

    private Schedule schedule(Duration chosenWarmup, Duration chosenMeasure) {
        int most =
                requireNonNullElse(rounds, precision == null && budget == null ? DEFAULT_ROUNDS : Schedule.MAX_ROUNDS);
        return new Schedule(
                chosenWarmup,
                chosenMeasure,
                new Schedule.Rounds(most, seed, batched, !batched, precision, budget, fewest, gate),
                new Schedule.Slices(whole, slice),
                new Schedule.Data(resetEvery, prewarm),
                timeout,
                warmupMayGrow && chosenWarmup.isPositive());
    }

    /** The schedule for these variants on this system. */
    Schedule schedule(@Nullable SystemSpec system, List<Variant> variants) {
        Require.that(
                (precision == null && gate == null)
                        || variants.stream().anyMatch(variant -> variant.reference() != null),
                (gate == null ? "untilPrecision" : "gate") + " needs a comparison. Add a variant.");
        MatchedLoads loads = MatchedLoads.of(system, variants);
        return schedule(loads.drivers(), loads.options());
    }
}
