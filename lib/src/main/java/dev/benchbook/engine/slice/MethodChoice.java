package dev.benchbook.engine.slice;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;

import dev.benchbook.model.Schedule;
import dev.benchbook.model.run.TrialMethod;
import dev.benchbook.text.Units;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;

/**
 * Internal. The decision, from the profiles of a block's loads to the method that all its variants get. It measures nothing.
 *
 * @param timeForEach what the whole run is to give each variant
 * @param storageDifference what the variants differ in that matters once the load writes
 * @param onDisk whether a variant's writes reach a disk
 * @param againstFreezing why no load of the block may be frozen in the middle of its work
 * @param heedsGains whether a load that ran faster in slices is kept from being frozen
 */
public record MethodChoice(
        Schedule schedule,
        Duration timeForEach,
        Optional<String> storageDifference,
        boolean onDisk,
        Optional<String> againstFreezing,
        boolean heedsGains) {
    /** The most that slices may change a ratio by, at the edge of what the pilot leaves open. */
    private static final double LOOSEST_TOLERANCE = 0.015;

    /** A run that will be more precise than that allows no more than its standard error, down to this. */
    private static final double STRICTEST_TOLERANCE = 0.0035;

    /** The most that they may change a variant's own figure by. */
    private static final double FIGURE_TOLERANCE = 0.05;

    /** The shorter the slices, the more of the machine's noise cancels. */
    private static final List<Duration> LENGTHS =
            Stream.of(20, 50, 100, 200, 500, 1000).map(Duration::ofMillis).toList();

    /** Up to this length, a load that can end its slices itself does so, and one that cannot has to bear freezing. */
    private static final Duration SHORT = ofMillis(100);

    /** A longer warm-up leaves time for about so many. */
    private static final int FEWEST_ROUNDS = 5;

    private static final String WAITS =
            "the load spends its time waiting off the CPU, and waiting would go on while it is frozen";

    /** The slices, and a longer warm-up if a load needs one and the user has set none. */
    TrialMethod choose(List<LoadProfile> loads) {
        Duration needed =
                Collections.max(loads.stream().map(LoadProfile::settlesAfter).toList());
        Duration longer = ObjectUtils.min(needed, timeForEach.dividedBy(FEWEST_ROUNDS));
        if (!schedule.warmupMayGrow() || longer.compareTo(schedule.warmup()) <= 0) {
            return turns(loads);
        }
        return new MethodChoice(
                        schedule.withWarmup(longer, false),
                        timeForEach,
                        storageDifference,
                        onDisk,
                        againstFreezing,
                        heedsGains)
                .turns(loads)
                .withWarmup(longer);
    }

    /** The same choice for loads that have turned out not to bear freezing, for this reason. */
    MethodChoice withoutFreezing(String reason) {
        return new MethodChoice(schedule, timeForEach, storageDifference, onDisk, Optional.of(reason), heedsGains);
    }

    private TrialMethod turns(List<LoadProfile> loads) {
        return againstWrites(loads).orElseGet(() -> orAlternating(slices(loads), loads));
    }

    /** Runs alternate where they can, unless slices are much shorter than a run or were asked for. */
    private TrialMethod orAlternating(TrialMethod method, List<LoadProfile> loads) {
        List<Runs> runs = loads.stream().flatMap(load -> load.runs().stream()).toList();
        Duration slice = method.slice();
        if (runs.size() < loads.size() || (slice != null && schedule.slicing().slice() != null)) {
            return method;
        }
        Duration harmless =
                Collections.max(runs.stream().map(Runs::harmlessTurn).toList());
        if (slice == null) {
            return TrialMethod.inAlternatingRuns(harmless, method.reason());
        }
        return runs.stream().anyMatch(run -> run.each().compareTo(slice.multipliedBy(2)) > 0)
                ? method
                : TrialMethod.inAlternatingRuns(
                        ObjectUtils.min(slice, harmless),
                        "a run is about as short as any slice that is known to do no harm" + costliest(loads));
    }

    /** The shortest slices that leave the ratios and the figures as they are without slices, or else whole trials. */
    private TrialMethod slices(List<LoadProfile> loads) {
        TrialMethod shortest = shortestPossible(loads);
        if (!shortest.sliced()) {
            return shortest;
        }
        Optional<LoadProfile> gaining = loads.stream()
                .filter(load -> heedsGains && shortest.frozen() && gains(load))
                .findFirst();
        if (gaining.isPresent()) {
            return TrialMethod.whole(
                    gaining.get().name()
                            + " ran faster in slices, as a load does that goes by the wall clock or competes with other processes");
        }
        if (schedule.slicing().slice() != null) {
            return shortest;
        }
        Optional<LoadProfile> lasting = loads.stream()
                .filter(load -> load.hasLastingCost() || paysForTurns(load, loads.getFirst()))
                .findFirst();
        if (lasting.isPresent()) {
            return TrialMethod.whole("the pilot did not find that longer slices cost "
                    + lasting.get().name() + " less" + costliest(loads));
        }
        boolean tested = loads.stream().allMatch(load -> load.costs().stream().anyMatch(SliceCost::isKnown));
        Duration room =
                Collections.min(loads.stream().map(LoadProfile::measured).toList());
        Duration roomForFreezing =
                Collections.max(loads.stream().map(LoadProfile::measured).toList());
        return LENGTHS.stream()
                .filter(length -> length.compareTo(requireNonNull(shortest.slice())) >= 0)
                .filter(length -> length.compareTo(shortest.frozen() ? roomForFreezing : room) <= 0)
                .filter(length -> tested ? isHarmless(length, loads) : length.equals(LENGTHS.getLast()))
                .findFirst()
                .map(length -> new TrialMethod(
                        length,
                        shortest.frozen(),
                        tested
                                ? "the pilot showed that those leave the figures as they are" + costliest(loads)
                                : "the pilot had too little time to test shorter ones"))
                .orElseGet(() -> TrialMethod.whole(
                        tested
                                ? "the pilot could not show that any slices leave the figures as they are"
                                        + costliest(loads)
                                : "the pilot had too little time to test slices"));
    }

    /** A short wait for a deadline overlaps long turns only now and then, but short slices always. So it shows best between those and unbroken runs. */
    private static boolean gains(LoadProfile load) {
        return Stream.concat(load.costs().stream(), load.turnsCost().stream()).anyMatch(SliceCost::isGain)
                || load.turnsCost().stream()
                        .flatMap(turns -> load.costs().stream().limit(1).map(turns::plus))
                        .anyMatch(cost -> cost.mean() < 0 && cost.least() > LOOSEST_TOLERANCE);
    }

    /** Whether even long turns surely change its figure or its ratio. */
    private static boolean paysForTurns(LoadProfile load, LoadProfile baseline) {
        return load.turnsCost()
                .filter(cost -> cost.least() > FIGURE_TOLERANCE
                        || cost.minus(baseline.turnsCost().orElseThrow()).least() > LOOSEST_TOLERANCE)
                .isPresent();
    }

    private boolean isHarmless(Duration length, List<LoadProfile> loads) {
        return loads.stream()
                .allMatch(load -> load.costs().stream().anyMatch(cost -> cost.mostAt(length) <= FIGURE_TOLERANCE)
                        && differences(load, loads.getFirst())
                                .anyMatch(cost -> cost.worstAt(length) <= tolerance(cost, length)));
    }

    /** Neighbouring stretches of time differ about as much whatever their length, so the noise averages out over the number of turns. */
    private double tolerance(SliceCost difference, Duration length) {
        double error = difference.noise() * Math.sqrt((double) length.toNanos() / timeForEach.toNanos());
        return Double.isNaN(error) ? STRICTEST_TOLERANCE : Math.clamp(error, STRICTEST_TOLERANCE, LOOSEST_TOLERANCE);
    }

    /** The first of a block's loads is its baseline's. */
    private static Stream<SliceCost> differences(LoadProfile load, LoadProfile baseline) {
        return IntStream.range(0, load.costs().size())
                .mapToObj(i -> load.costs().get(i).minus(baseline.costs().get(i)));
    }

    /** Such as " (in slices of 5 ms, B took 43% more time)"; empty if the pilot showed no such cost. */
    private static String costliest(List<LoadProfile> loads) {
        return loads.stream()
                .filter(load ->
                        !load.costs().isEmpty() && load.costs().getFirst().least() > FIGURE_TOLERANCE)
                .max(Comparator.comparingDouble(
                        load -> Math.abs(load.costs().getFirst().mean())))
                .map(load -> {
                    SliceCost cost = load.costs().getFirst();
                    return Units.format(
                            " (in slices of %s, %s took %.0f%% %s time)",
                            Units.time(cost.length()),
                            load.name(),
                            100 * Math.abs(Math.expm1(cost.mean())),
                            cost.mean() > 0 ? "more" : "less");
                })
                .orElse("");
    }

    /** The shortest slices that the loads can have at all, whatever those cost. */
    TrialMethod shortestPossible(List<LoadProfile> loads) {
        Optional<String> obstacle = againstFreezing.or(() ->
                loads.stream().flatMap(load -> load.againstFreezing().stream()).findFirst());
        Duration byItself =
                Collections.max(loads.stream().map(LoadProfile::shortestSlice).toList());
        Predicate<Duration> mayFreeze = length -> obstacle.isEmpty()
                && loads.stream().allMatch(load -> load.waits().allow(length));
        TrialMethod whole = TrialMethod.whole(obstacle.orElse(WAITS));
        Duration asked = schedule.slicing().slice();
        if (asked != null) {
            boolean frozen = byItself.compareTo(asked) > 0 && mayFreeze.test(asked);
            // As a last resort, the load ends its slices itself although they are too short to suit it.
            return frozen || byItself.compareTo(asked.multipliedBy(10)) <= 0
                    ? new TrialMethod(asked, frozen, "that length was asked for")
                    : whole;
        }
        // What a commit leaves to the disk and to background processes takes some milliseconds.
        Duration least = anyWrites(loads) ? SHORT : Duration.ZERO;
        List<Duration> lengths =
                LENGTHS.stream().filter(length -> length.compareTo(least) >= 0).toList();
        return lengths.stream()
                .filter(length ->
                        byItself.compareTo(SHORT) > 0 && length.compareTo(SHORT) <= 0 && mayFreeze.test(length))
                .map(length -> new TrialMethod(length, true, null))
                .findFirst()
                .or(() -> lengths.stream()
                        .filter(length -> byItself.compareTo(length) <= 0)
                        .map(length -> new TrialMethod(length, false, null))
                        .findFirst())
                .orElse(whole);
    }

    static boolean anyWrites(List<LoadProfile> loads) {
        return loads.stream().anyMatch(load -> load.writing().logged().any());
    }

    /**
     * Whole trials, if what the loads write rules slices out. Freezing a system stops neither the disk nor the system's timers. A user who
     * asks for a length of slice overrules all but a difference in storage.
     */
    Optional<TrialMethod> againstWrites(List<LoadProfile> loads) {
        if (!anyWrites(loads)) {
            return Optional.empty();
        }
        if (storageDifference.isPresent() || schedule.slicing().slice() != null) {
            return storageDifference.map(MethodChoice::forStorage);
        }
        if (onDisk
                && loads.stream()
                        .anyMatch(one ->
                                loads.stream().anyMatch(other -> one.writing().outweighs(other.writing())))) {
            return Optional.of(
                    TrialMethod.whole(
                            "one variant writes much more than another, and the disk would work for it during the other's slices"));
        }
        Duration round = loads.stream()
                .map(load -> schedule.warmup().plus(load.measured()))
                .reduce(Duration.ZERO, Duration::plus);
        return Optional.of(
                        TrialMethod.whole(
                                "the load writes, and in slices a round would last until a timed checkpoint or autovacuum, which would come too early for each variant"))
                .filter(_ ->
                        loads.stream().anyMatch(load -> load.writing().timer().compareTo(round) <= 0));
    }

    /** For a load that writes, under variants that differ in this. */
    public static TrialMethod forStorage(String difference) {
        return TrialMethod.whole("the load writes and the variants differ in " + difference
                + ", whose effects would spill into each other's slices");
    }

    /** Whole trials, if a frozen load has begun to wait since the pilot. The limits are twice the pilot's, so that noise does not change the method. */
    static Optional<TrialMethod> againstWaits(Duration slice, WaitStatistics waits) {
        return Optional.of(TrialMethod.whole(WAITS))
                .filter(_ -> waits.suffice() && !waits.allow(slice.multipliedBy(2)));
    }
}
