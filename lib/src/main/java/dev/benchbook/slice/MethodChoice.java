package dev.benchbook.slice;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;

import dev.benchbook.model.Schedule;
import dev.benchbook.model.TrialMethod;
import dev.benchbook.model.Units;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Internal. The rules that turn what a block's loads were seen to do into a method. All its variants get the same.
 *
 * @param storageDifference what the variants differ in that matters once the load writes
 * @param logOnDisk whether a variant's writes reach a disk
 */
public record MethodChoice(Schedule schedule, Optional<String> storageDifference, boolean logOnDisk) {
    /** The shorter the slices, the more of the machine's noise cancels. */
    private static final List<Duration> LENGTHS = List.of(ofMillis(5), ofMillis(20), ofMillis(100), ofMillis(500));

    private static final Duration SHORTEST_FROZEN = ofMillis(20);
    private static final Duration LONG = ofMillis(100);

    /** With more, the signals and samples of each slice would take a noticeable part of a short one. */
    private static final int FEW_CLIENTS = 32;

    /** Bytes a second. Less keeps no disk busy. */
    private static final double HEAVY_WRITES = Units.MB;

    private static final String WAITS =
            "the load spends its time waiting off the CPU, and waiting would go on while it is frozen";

    /** One variant's load so far. {@code seconds} is its own time. */
    record Observation(
            SliceableLoad load, Duration shortestSlice, WaitStatistics waits, Writes writes, double seconds) {}

    TrialMethod choose(List<Observation> seen) {
        boolean writes = seen.stream().anyMatch(one -> one.writes().any());
        Duration asked = schedule.slicing().slice();
        List<Duration> lengths = asked != null
                ? List.of(asked)
                : LENGTHS.stream()
                        .filter(length -> !writes || length.compareTo(LONG) >= 0)
                        .toList();
        String note = asked != null ? ", and that length was asked for" : writes ? ", and it writes" : "";
        Duration shortest =
                Collections.max(seen.stream().map(Observation::shortestSlice).toList());
        Optional<TrialMethod> byItself = lengths.stream()
                .filter(length -> all(seen, SliceEnd.BY_ITSELF) && length.compareTo(shortest) >= 0)
                .findFirst()
                .map(length -> stopping(length, note));
        return againstWrites(seen, false)
                .or(() -> byItself.filter(method ->
                        asked != null || requireNonNull(method.slice()).compareTo(LONG) <= 0))
                .or(() -> lengths.stream()
                        .filter(length -> mayFreeze(seen, length))
                        .findFirst()
                        .map(length ->
                                new TrialMethod(length, true, "the load cannot stop that often by itself" + note)))
                .or(() -> byItself.filter(
                        method -> requireNonNull(method.slice()).multipliedBy(4).compareTo(schedule.measure()) <= 0))
                .or(() -> Optional.ofNullable(asked)
                        .filter(length -> all(seen, SliceEnd.BY_ITSELF)
                                && length.multipliedBy(10).compareTo(shortest) >= 0)
                        .map(length -> stopping(length, note)))
                .orElseGet(() -> TrialMethod.whole(
                        all(seen, SliceEnd.BY_FREEZING)
                                ? WAITS
                                : "the load can neither stop often enough by itself nor be frozen"));
    }

    private static TrialMethod stopping(Duration length, String note) {
        return new TrialMethod(length, false, "the load can stop that often by itself" + note);
    }

    private static boolean all(List<Observation> seen, SliceEnd end) {
        return seen.stream().allMatch(one -> one.load().sliceEnds().contains(end));
    }

    private boolean mayFreeze(List<Observation> seen, Duration length) {
        Duration least = seen.stream().anyMatch(one -> one.load().clients() > FEW_CLIENTS) ? LONG : SHORTEST_FROZEN;
        return all(seen, SliceEnd.BY_FREEZING)
                && (schedule.slicing().slice() != null || (length.compareTo(least) >= 0 && length.compareTo(LONG) <= 0))
                && seen.stream().allMatch(one -> one.waits().allow(length));
    }

    /**
     * Whole trials, if what the loads have written rules slices out. Freezing a system stops neither the disk nor the
     * system's timers, so a variant that needs more of the disk would get that from the others' slices.
     *
     * @param complete whether a phase has just ended, so that the counts can be compared
     */
    Optional<TrialMethod> againstWrites(List<Observation> seen, boolean complete) {
        if (storageDifference.isPresent()
                && seen.stream().anyMatch(one -> one.writes().any())) {
            return Optional.of(forStorage(storageDifference.get()));
        }
        boolean unequal = seen.stream()
                .filter(one -> one.writes().bytes() > HEAVY_WRITES * Math.max(1, one.seconds()))
                .anyMatch(heavy -> seen.stream()
                        .anyMatch(other -> complete
                                ? heavy.writes().exceeds(other.writes())
                                : !other.writes().any()));
        return unequal && logOnDisk && schedule.slicing().slice() == null
                ? Optional.of(
                        TrialMethod.whole(
                                "one variant writes much more than another, and the disk would work for it during the other's slices"))
                : Optional.empty();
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
                ? new TrialMethod(
                        LONG, true, "the load cannot stop that often by itself, and it began to wait off the CPU")
                : TrialMethod.whole(WAITS);
    }
}
