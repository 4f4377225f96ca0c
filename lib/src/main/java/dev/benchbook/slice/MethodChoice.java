package dev.benchbook.slice;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;

import dev.benchbook.model.Schedule;
import dev.benchbook.model.TrialMethod;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Internal. The rules that turn what a block's loads were seen to do into a method. All its variants get the same.
 *
 * @param storageDifference what the variants differ in that matters once the load writes
 * @param onDisk whether a variant's writes reach a disk
 * @param againstFreezing why no load of the block may be frozen in the middle of its work
 */
public record MethodChoice(
        Schedule schedule, Optional<String> storageDifference, boolean onDisk, Optional<String> againstFreezing) {
    /** The shorter the slices, the more of the machine's noise cancels. */
    private static final List<Duration> LENGTHS =
            List.of(ofMillis(5), ofMillis(20), ofMillis(100), Window.LONGEST_SLICE);

    private static final Duration SHORTEST_FROZEN = ofMillis(20);
    private static final Duration LONG = ofMillis(100);

    /** With more, the signals and samples of each slice would take a noticeable part of a short one. */
    private static final int FEW_CLIENTS = 32;

    private static final int FEWEST_SLICES = 4;
    private static final String STOPS = "the load can stop that often by itself";
    private static final String RUNS_ON = "the load cannot stop that often by itself";
    private static final String WAITS =
            "the load spends its time waiting off the CPU, and waiting would go on while it is frozen";

    TrialMethod choose(List<Observation> seen) {
        Duration asked = schedule.slicing().slice();
        return againstWrites(seen, false)
                .or(() -> asked == null ? shortestValid(seen) : ofLength(seen, asked))
                .orElseGet(() -> TrialMethod.whole(obstacleToFreezing(seen).orElse(WAITS)));
    }

    /** In order of preference: short slices that the load ends itself, short ones by freezing, and long ones that it ends itself. */
    private Optional<TrialMethod> shortestValid(List<Observation> seen) {
        boolean writes = anyWrites(seen);
        String note = writes ? ", and it writes" : "";
        List<Duration> lengths = LENGTHS.stream()
                .filter(length -> !writes || length.compareTo(LONG) >= 0)
                .toList();
        Optional<Duration> byItself =
                lengths.stream().filter(length -> stopWithin(seen, length)).findFirst();
        Duration least = seen.stream().anyMatch(one -> one.load().clients() > FEW_CLIENTS) ? LONG : SHORTEST_FROZEN;
        Optional<Duration> frozen = lengths.stream()
                .filter(length ->
                        length.compareTo(least) >= 0 && length.compareTo(LONG) <= 0 && mayFreeze(seen, length))
                .findFirst();
        if (byItself.isPresent() && byItself.get().compareTo(LONG) <= 0) {
            return Optional.of(new TrialMethod(byItself.get(), false, STOPS + note));
        }
        if (frozen.isPresent()) {
            return Optional.of(new TrialMethod(frozen.get(), true, RUNS_ON + note));
        }
        return byItself.filter(length -> length.multipliedBy(FEWEST_SLICES).compareTo(schedule.measure()) <= 0)
                .map(length -> new TrialMethod(length, false, STOPS + note));
    }

    /** For a length that the user asked for. As a last resort, the load ends its slices itself even if they are too short to suit it. */
    private Optional<TrialMethod> ofLength(List<Observation> seen, Duration asked) {
        String reason = "that length was asked for";
        if (!stopWithin(seen, asked) && mayFreeze(seen, asked)) {
            return Optional.of(new TrialMethod(asked, true, reason + ", and " + RUNS_ON));
        }
        return Optional.of(new TrialMethod(asked, false, reason)).filter(_ -> stopWithin(seen, asked.multipliedBy(10)));
    }

    private static boolean anyWrites(List<Observation> seen) {
        return seen.stream().anyMatch(one -> one.writes().any());
    }

    private static boolean stopWithin(List<Observation> seen, Duration length) {
        return seen.stream()
                .allMatch(
                        one -> one.load().stopsByItself() && one.shortestSlice().compareTo(length) <= 0);
    }

    private Optional<String> obstacleToFreezing(List<Observation> seen) {
        return againstFreezing.or(() -> seen.stream()
                .flatMap(one -> one.load().againstFreezing().stream())
                .findFirst());
    }

    private boolean mayFreeze(List<Observation> seen, Duration length) {
        return obstacleToFreezing(seen).isEmpty()
                && seen.stream().allMatch(one -> one.waits().allow(length));
    }

    /**
     * Whole trials, if what the loads have written rules slices out. Freezing a system stops neither the disk nor the system's
     * timers. A user who asks for a length of slice overrules all but a difference in storage.
     *
     * @param comparable whether the loads have run for long enough to compare how much they write
     */
    Optional<TrialMethod> againstWrites(List<Observation> seen, boolean comparable) {
        if (!anyWrites(seen)) {
            return Optional.empty();
        }
        if (storageDifference.isPresent()) {
            return Optional.of(forStorage(storageDifference.get()));
        }
        if (schedule.slicing().slice() != null) {
            return Optional.empty();
        }
        if (onDisk
                && seen.stream()
                        .filter(Observation::writesHeavily)
                        .anyMatch(heavy -> seen.stream()
                                .anyMatch(other -> comparable
                                        ? heavy.writesMoreThan(other)
                                        : !other.writes().any()))) {
            return Optional.of(
                    TrialMethod.whole(
                            "one variant writes much more than another, and the disk would work for it during the other's slices"));
        }
        Duration together = seen.stream()
                .map(one -> schedule.warmup().plus(one.load().expectedLength().orElse(schedule.measure())))
                .reduce(Duration.ZERO, Duration::plus);
        return Optional.of(
                        TrialMethod.whole(
                                "the load writes, and in slices a round would last until a timed checkpoint, which would come too early for each variant"))
                .filter(_ -> seen.stream()
                        .anyMatch(one -> one.load().checkpointInterval().compareTo(together) <= 0));
    }

    /** For a load that writes, under variants that differ in this. */
    public static TrialMethod forStorage(String difference) {
        return TrialMethod.whole("the load writes and the variants differ in " + difference
                + ", whose effects would spill into each other's slices");
    }

    /** The method to go on with, given a frozen load's latest samples. The limits are twice those of the first choice, so that noise does not change it. */
    TrialMethod afterWaits(TrialMethod method, WaitStatistics waits) {
        Duration slice = requireNonNull(method.slice());
        if (!waits.suffice() || waits.allow(slice.multipliedBy(2))) {
            return method;
        }
        return schedule.slicing().slice() == null && slice.compareTo(LONG) < 0 && waits.allow(LONG)
                ? new TrialMethod(LONG, true, RUNS_ON + ", and it began to wait off the CPU")
                : TrialMethod.whole(WAITS);
    }
}
