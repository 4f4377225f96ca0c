package dev.benchbook.engine.slice;

import dev.benchbook.model.Schedule;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;

/** What the pilot has seen of one load. A reference is a measurement in long turns, with which one in short slices is compared. */
final class LoadHistory {
    private static final double SMALLEST_STEP_OF_RATIO = 0.05;

    /** A load's own figure has the machine's noise in it, so only a large gain counts there. */
    private static final double SMALLEST_GAIN = 0.4;

    private final VariantProgress variant;
    private final SortedMap<Duration, List<Double>> slowdowns = new TreeMap<>();
    private final Course ownCourse = new Course();

    /** Its cost less the baseline's, in which the machine's noise cancels. */
    private final Map<Duration, Course> slicedCourses = new HashMap<>();

    /** The logarithms of its cost in unbroken references, the latest first. */
    private final List<Double> unbroken = new ArrayList<>();

    private Optional<SliceCost> turnsCost = Optional.empty();
    private Duration shortestSlice = Window.UNLIMITED;
    private long bytesForDiskBefore;
    private long diskBytes;
    private long referenceNanos;
    private long lastReferenceNanos;
    private Participant.Sample reference = Participant.Sample.NONE;
    private double sliced = Double.NaN;

    LoadHistory(VariantProgress variant) {
        this.variant = variant;
    }

    void beginReference(Duration length) throws InterruptedException {
        bytesForDiskBefore = variant.trial.bytesForDisk();
        variant.begin(Phase.MEASUREMENT, length);
    }

    void endUnbroken() {
        endReference();
        if (turnsCost.isEmpty()) {
            unbroken.addFirst(reference.logCost());
        }
    }

    /** Turns break up a run as slices do, so they are themselves compared with the last unbroken runs before them. */
    void endTurns(Duration turn) {
        endReference();
        List<Double> earlier = turnsCost.map(SliceCost::slowdowns).orElse(List.of());
        if (variant.trial.load().runs().isPresent()
                && earlier.size() < Math.min(SliceCost.FEWEST_REPETITIONS, unbroken.size())) {
            double slowdown = reference.logCost() - unbroken.get(earlier.size());
            turnsCost = Optional.of(new SliceCost(
                    turn, Stream.concat(earlier.stream(), Stream.of(slowdown)).toList()));
        }
    }

    private void endReference() {
        lastReferenceNanos = variant.timeInPhase();
        referenceNanos += lastReferenceNanos;
        variant.endPhase();
        diskBytes += variant.trial.bytesForDisk() - bytesForDiskBefore;
        reference = variant.trial.sample();
        ownCourse.add(variant.now() - lastReferenceNanos, variant.now(), reference.logCost());
    }

    /** Ends the measurement. The baseline's must have ended before. */
    void endSliced(Duration slice, LoadHistory baseline) {
        variant.endPhase();
        sliced = variant.trial.sample().logCost();
        slicedCourses
                .computeIfAbsent(slice, _ -> new Course())
                .add(variant.now() - variant.timeInPhase(), variant.now(), sliced - baseline.sliced);
    }

    /** Compares the last measurement in slices with the last reference. */
    void endRepetition(Duration slice) {
        slowdowns.computeIfAbsent(slice, _ -> new ArrayList<>()).add(sliced - reference.logCost());
    }

    void askForShortestSlice() {
        if (variant.trial.working() && variant.trial.load().stopsByItself()) {
            shortestSlice = variant.trial.load().shortestSlice();
        }
    }

    Duration shortestSlice() {
        return shortestSlice;
    }

    /** Whether all its references together took at least so long. */
    boolean hasRunFor(Duration time) {
        return referenceNanos >= time.toNanos();
    }

    long lastReferenceNanos() {
        return lastReferenceNanos;
    }

    /** Operations a second in the last reference. */
    double rate() {
        return reference.rate();
    }

    List<SliceCost> costs() {
        return slowdowns.entrySet().stream()
                .map(tried -> new SliceCost(tried.getKey(), tried.getValue()))
                .toList();
    }

    /** Whether it has run faster when interrupted, and another repetition may show that to be noise. */
    boolean mayHaveChanceGain() {
        return costs().getLast().mayBeChanceGain()
                || turnsCost
                        .filter(cost -> cost.isGain()
                                && cost.missingRepetitions() > 0
                                && cost.slowdowns().size() < unbroken.size())
                        .isPresent();
    }

    LoadProfile profile(Schedule schedule) {
        return variant.profile(
                schedule,
                shortestSlice,
                1e9 * diskBytes / Math.max(1, referenceNanos),
                costs(),
                turnsCost,
                settlesAfter(schedule.warmup()));
    }

    private Duration settlesAfter(Duration warmup) {
        return slicedCourses.values().stream()
                .map(course -> course.settlesAfter(warmup, step -> Math.abs(step) > SMALLEST_STEP_OF_RATIO))
                .reduce(ownCourse.settlesAfter(warmup, step -> -step > SMALLEST_GAIN), ObjectUtils::max);
    }
}
