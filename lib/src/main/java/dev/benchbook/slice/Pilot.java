package dev.benchbook.slice;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.benchbook.model.Schedule;
import dev.benchbook.model.TrialMethod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ObjectUtils;

/**
 * Internal. Finds out what a block's loads do, and what slices do to them, on trials that are then thrown away. No round's figure has
 * a part in the choice of method, so the intervals need no allowance for it.
 *
 * <p>It measures each load again and again for a moment, now unbroken and now in slices that are shorter than any that a round gets.
 */
public final class Pilot {
    private static final Duration SEGMENT = ofMillis(250);

    /** A load that ends its own slices costs next to nothing to start again, and many short tests are sharper than a few long ones. */
    private static final Duration SHORT_SEGMENT = ofMillis(100);

    private static final Duration LONGEST_SEGMENT = ofSeconds(1);
    private static final long SAMPLING_PERIOD = ofMillis(5).toNanos();

    /** How many times shorter its slices are than the shortest that a round could get. */
    private static final int AMPLIFICATION = 4;

    /** From this difference in cost on, even the longest slices could not be shown harmless by a test of short ones. */
    private static final double LARGE_DIFFERENCE = 0.1;

    private static final double SMALLEST_STEP_OF_RATIO = 0.05;
    private static final double SMALLEST_GAIN = 0.4;

    private final List<VariantProgress> variants;
    private final Turns turns;
    private final BlockState block;
    private final Clock wall;
    private final RandomGenerator random;
    private final Map<VariantProgress, Seen> seen = new HashMap<>();

    /** What has been seen of one load. The bytes and the nanoseconds are those of its unbroken segments. */
    private static final class Seen {
        final SortedMap<Duration, List<Double>> slowdowns = new TreeMap<>();
        final Course unbrokenCourse = new Course();

        /** Its cost less the baseline's, in which the machine's noise cancels. */
        final Map<Duration, Course> slicedCourses = new HashMap<>();

        Duration shortestSlice = Window.UNLIMITED;
        long diskBytes;
        long nanos;
        long lastLength;
        double unbroken = Double.NaN;
        double sliced = Double.NaN;
    }

    /** The first trial is the baseline's. */
    public Pilot(List<? extends Participant> trials, BlockState block, Clock wall, RandomGenerator random) {
        variants = trials.stream().map(VariantProgress::new).toList();
        turns = new Turns(variants, random);
        this.block = block;
        this.wall = wall;
        this.random = random;
    }

    /** Gives the block its method. It takes about as long as the block allows it, but tries slices at least once before it lets a load be frozen. */
    public void run() throws InterruptedException {
        long began = wall.nanoTime();
        long budget = block.pilotTime().toNanos();
        List<VariantProgress> order;
        do {
            order = turns.shuffled();
            runUnbroken(order, SEGMENT, true);
        } while (isCold(wall.nanoTime() - began < budget / 4));

        List<VariantProgress> sound = turns.working();
        if (sound.size() < 2) {
            block.use(TrialMethod.whole("the other variants failed in the pilot"));
            return;
        }
        if (block.choice.schedule().slicing().slice() == null
                && sound.stream()
                        .allMatch(variant ->
                                variant.trial.load().runs().filter(Runs::fresh).isPresent())) {
            Optional<VariantProgress> disturbed =
                    Interference.find(order.stream().filter(sound::contains).toList());
            if (disturbed.isPresent()) {
                block.use(TrialMethod.whole(disturbed.get().trial.name()
                        + " is slower after another variant has run, as it would be if they shared a cache"));
                return;
            }
        }
        TrialMethod shortest = block.choice.shortestPossible(profiles());
        MethodChoice choice = (shortest.sliced() ? testSlices(shortest, began + budget) : Optional.<TrialMethod>empty())
                .map(whole -> block.choice.withoutFreezing(requireNonNull(whole.reason())))
                .orElse(block.choice);
        List<LoadProfile> profiles = profiles();
        block.writesCompared = MethodChoice.anyWrites(profiles);
        block.use(sound.stream()
                .filter(variant -> !variant.trial.working())
                .findFirst()
                .map(failed -> TrialMethod.whole(failed.trial.name()
                        + " failed once slices were tried, as it would if the variants shared a port or a file"))
                .orElseGet(() -> choice.choose(profiles)));
    }

    /** A length that was asked for leaves no time to spare, but whether a load can end such slices itself shows only once it is warm. */
    private boolean isCold(boolean timeToSpare) {
        Schedule schedule = block.choice.schedule();
        Duration asked = schedule.slicing().slice();
        return turns.working().stream()
                .filter(variant -> seen(variant).nanos < schedule.warmup().toNanos())
                .anyMatch(variant -> timeToSpare
                        || (asked != null
                                && variant.trial.load().stopsByItself()
                                && seen(variant).shortestSlice.compareTo(asked) > 0));
    }

    /** Returns whole trials if a load is found waiting. */
    private Optional<TrialMethod> testSlices(TrialMethod shortest, long deadline) throws InterruptedException {
        Duration slice = requireNonNull(shortest.slice())
                .dividedBy(block.choice.schedule().slicing().slice() == null ? AMPLIFICATION : 1);
        // A load that is slow enough to have used up the time has had a warm, unbroken segment already.
        boolean hasReference = wall.nanoTime() >= deadline
                && turns.working().stream().allMatch(variant -> seen(variant).nanos > LONGEST_SEGMENT.toNanos());
        for (boolean again = shortest.frozen() || wall.nanoTime() < deadline; again; hasReference = false) {
            long began = wall.nanoTime();
            Duration segment = ObjectUtils.median(
                    shortest.frozen() ? SEGMENT : SHORT_SEGMENT, slice.multipliedBy(10), LONGEST_SEGMENT);
            boolean unbrokenFirst = hasReference || random.nextBoolean();
            if (unbrokenFirst && !hasReference) {
                runUnbroken(turns.shuffled(), segment, false);
            }
            Optional<TrialMethod> instead = runSliced(shortest, slice, segment);
            if (instead.isPresent()) {
                return instead;
            }
            if (!unbrokenFirst) {
                runUnbroken(turns.shuffled(), segment, false);
            }
            for (Seen one : seen.values()) {
                one.slowdowns.computeIfAbsent(slice, _ -> new ArrayList<>()).add(one.sliced - one.unbroken);
            }
            List<List<SliceCost>> costs =
                    turns.working().stream().map(this::costs).toList();
            boolean unconfirmedGain =
                    shortest.frozen() && costs.stream().map(List::getLast).anyMatch(SliceCost::mayBeChanceGain);
            again = costs.size() > 1 && (unconfirmedGain || 2 * wall.nanoTime() - began <= deadline);
            if (again
                    && slice.compareTo(SliceCost.LONGEST_RECOVERY) < 0
                    && (differ(costs) || profiles().stream().anyMatch(LoadProfile::hasLastingCost))) {
                slice = SliceCost.LONGEST_RECOVERY;
            }
        }
        return Optional.empty();
    }

    /** Whether the loads' costs surely differ by much. Only a test of slices in which both recover can then bound the difference well. */
    private static boolean differ(List<List<SliceCost>> costs) {
        SliceCost baseline = costs.getFirst().getLast();
        return costs.stream().anyMatch(own -> own.getLast().minus(baseline).least() > LARGE_DIFFERENCE);
    }

    private void runUnbroken(List<VariantProgress> order, Duration segment, boolean watchWaits)
            throws InterruptedException {
        for (VariantProgress variant : order) {
            Seen own = seen(variant);
            long bytes = variant.trial.bytesForDisk();
            variant.begin(Phase.MEASUREMENT, segment);
            variant.resume(Long.MAX_VALUE, false);
            while (watchWaits
                    && variant.inWindow()
                    && variant.trial.load().againstFreezing().isEmpty()) {
                variant.run(SAMPLING_PERIOD);
                variant.sampleWait();
            }
            variant.runToEnd();
            own.lastLength = variant.timeInPhase();
            own.nanos += own.lastLength;
            variant.endPhase();
            own.diskBytes += variant.trial.bytesForDisk() - bytes;
            own.unbroken = variant.trial.logCost();
            own.unbrokenCourse.add(variant.now() - own.lastLength, variant.now(), own.unbroken);
            if (watchWaits && variant.trial.working() && variant.trial.load().stopsByItself()) {
                own.shortestSlice = variant.trial.load().shortestSlice();
            }
        }
    }

    private Optional<TrialMethod> runSliced(TrialMethod method, Duration slice, Duration segment)
            throws InterruptedException {
        for (VariantProgress variant : turns.shuffled()) {
            variant.begin(Phase.MEASUREMENT, segment);
        }
        Optional<TrialMethod> instead = turns.run(
                method,
                slice,
                turns.working().stream()
                        .collect(Collectors.toMap(
                                variant -> variant.trial.name(), variant -> seen(variant).lastLength)));
        if (instead.isEmpty()) {
            for (VariantProgress variant : variants) {
                variant.endPhase();
                Seen own = seen(variant);
                own.sliced = variant.trial.logCost();
                own.slicedCourses
                        .computeIfAbsent(slice, _ -> new Course())
                        .add(
                                variant.now() - variant.timeInPhase(),
                                variant.now(),
                                own.sliced - seen(variants.getFirst()).sliced);
            }
        }
        return instead;
    }

    private Seen seen(VariantProgress variant) {
        return seen.computeIfAbsent(variant, _ -> new Seen());
    }

    private List<SliceCost> costs(VariantProgress variant) {
        return seen(variant).slowdowns.entrySet().stream()
                .map(tried -> new SliceCost(tried.getKey(), List.copyOf(tried.getValue())))
                .toList();
    }

    /** A load's own figure has the machine's noise in it, so only a large gain counts there. */
    private Duration settlesAfter(Seen own) {
        Duration warmup = block.choice.schedule().warmup();
        return own.slicedCourses.values().stream()
                .map(course -> course.settlesAfter(warmup, step -> Math.abs(step) > SMALLEST_STEP_OF_RATIO))
                .reduce(own.unbrokenCourse.settlesAfter(warmup, step -> -step > SMALLEST_GAIN), ObjectUtils::max);
    }

    private List<LoadProfile> profiles() {
        return turns.working().stream()
                .map(variant -> variant.profile(
                        block.choice.schedule(),
                        seen(variant).shortestSlice,
                        1e9 * seen(variant).diskBytes / Math.max(1, seen(variant).nanos),
                        costs(variant),
                        settlesAfter(seen(variant))))
                .toList();
    }
}
