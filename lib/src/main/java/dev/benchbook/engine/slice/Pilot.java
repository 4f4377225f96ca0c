package dev.benchbook.engine.slice;

import static java.time.Duration.ofMillis;
import static java.util.Objects.requireNonNull;

import dev.benchbook.model.Schedule;
import dev.benchbook.model.run.TrialMethod;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import org.apache.commons.lang3.ObjectUtils;

/**
 * Internal. Finds out what a block's loads do, and what slices do to them, on trials that are then thrown away. No round's figure has
 * a part in the choice of method, so the intervals need no allowance for it.
 *
 * <p>It measures each load again and again for a moment, now in long turns and now in slices that are shorter than any that a round gets.
 */
public final class Pilot {
    private static final long SAMPLING_PERIOD = ofMillis(5).toNanos();

    /** How many times shorter its slices are than the shortest that a round could get. */
    private static final int AMPLIFICATION = 4;

    /** From this difference in cost on, even the longest slices could not be shown harmless by a test of short ones. */
    private static final double LARGE_DIFFERENCE = 0.1;

    /** Under a tenth of five minutes. */
    private static final Duration LONGEST = Duration.ofSeconds(28);

    private final List<VariantProgress> variants;
    private final Turns turns;
    private final BlockState block;
    private final Clock wall;
    private final RandomGenerator random;
    private final Map<VariantProgress, LoadHistory> histories = new HashMap<>();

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
        List<VariantProgress> order = turns.shuffled();
        runUnbroken(order, Repetition.SEGMENT, true);
        Optional<VariantProgress> disturbed = block.choice.schedule().slicing().slice() == null
                        && turns.working().size() > 1
                        && areFresh()
                ? Interference.find(
                        order.stream().filter(turns.working()::contains).toList(), this::timeOneRun)
                : Optional.empty();
        if (disturbed.isPresent()) {
            block.use(TrialMethod.whole(disturbed.get().trial.name()
                    + " is slower after another variant has run, as it would be if they shared a cache"));
            return;
        }
        while (isCold(wall.nanoTime() - began < budget / 4)) {
            runUnbroken(turns.shuffled(), Repetition.SEGMENT, true);
        }
        List<VariantProgress> sound = turns.working();
        if (sound.size() < 2) {
            block.use(TrialMethod.whole("the other variants failed in the pilot"));
            return;
        }
        TrialMethod shortest = block.choice.shortestPossible(profiles());
        MethodChoice choice = (shortest.sliced() ? testSlices(shortest, began) : Optional.<TrialMethod>empty())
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

    private boolean areFresh() {
        return turns.working().stream()
                .allMatch(variant ->
                        variant.trial.load().runs().filter(Runs::fresh).isPresent());
    }

    private long timeOneRun(VariantProgress variant) throws InterruptedException {
        runUnbroken(List.of(variant), Duration.ofNanos(variant.runLength()), false);
        return history(variant).lastReferenceNanos();
    }

    /** A length that was asked for leaves no time to spare, but whether a load can end such slices itself shows only once it is warm. */
    private boolean isCold(boolean timeToSpare) {
        Schedule schedule = block.choice.schedule();
        Duration asked = schedule.slicing().slice();
        return turns.working().stream()
                .filter(variant -> !history(variant).hasRunFor(schedule.warmup()))
                .anyMatch(variant -> timeToSpare
                        || (asked != null
                                && variant.trial.load().stopsByItself()
                                && history(variant).shortestSlice().compareTo(asked) > 0));
    }

    /** Returns whole trials if a load is found waiting. */
    private Optional<TrialMethod> testSlices(TrialMethod shortest, long pilotBegan) throws InterruptedException {
        long deadline = pilotBegan + block.pilotTime().toNanos();
        boolean asked = block.choice.schedule().slicing().slice() != null;
        boolean inTurns = !asked && suitTurns();
        Duration slice = requireNonNull(shortest.slice()).dividedBy(asked ? 1 : AMPLIFICATION);
        // A load that is slow enough to have used up the time has had a warm, unbroken segment already.
        boolean hasReference = wall.nanoTime() >= deadline
                && turns.working().stream().allMatch(variant -> history(variant).hasRunFor(Repetition.LONGEST_SEGMENT));
        for (boolean again = shortest.frozen() || wall.nanoTime() < deadline; again; hasReference = false) {
            long began = wall.nanoTime();
            Repetition test = Repetition.of(
                    slice, shortest.frozen(), inTurns ? block.pilotTime().dividedBy(variants.size()) : Duration.ZERO);
            Optional<TrialMethod> instead = hasReference ? runSliced(shortest, test) : repeat(shortest, test);
            if (instead.isPresent()) {
                return instead;
            }
            histories.values().forEach(history -> history.endRepetition(test.slice()));
            List<List<SliceCost>> costs = turns.working().stream()
                    .map(variant -> history(variant).costs())
                    .toList();
            boolean unconfirmedGain = block.choice.heedsGains()
                    && shortest.frozen()
                    && turns.working().stream()
                            .anyMatch(variant -> history(variant).mayHaveChanceGain())
                    && costs.stream().noneMatch(own -> own.getLast().isProvedGain());
            again = costs.size() > 1
                    && (unconfirmedGain || hasTime(costs.getFirst().getFirst(), wall.nanoTime() - began, pilotBegan));
            if (again
                    && slice.compareTo(SliceCost.LONGEST_RECOVERY) < 0
                    && (differ(costs) || profiles().stream().anyMatch(LoadProfile::hasLastingCost))) {
                slice = SliceCost.LONGEST_RECOVERY;
            }
        }
        return Optional.empty();
    }

    /**
     * Whether long turns can be the reference. Short operations are hardly broken up by them. Long runs of a program are, so there
     * the turns are compared with the unbroken runs that {@link Interference} has timed.
     */
    private boolean suitTurns() {
        List<VariantProgress> working = turns.working();
        return areFresh()
                ? working.stream().anyMatch(variant -> Repetition.spansTurns(variant.runLength()))
                : working.stream()
                        .allMatch(variant -> variant.trial.load().runs().isEmpty()
                                && Repetition.suitsTurns(history(variant).rate()));
    }

    /** Too few repetitions tell nothing, so the pilot takes longer to complete the fewest, or else gives them up at once. */
    private boolean hasTime(SliceCost soFar, long repetition, long pilotBegan) {
        int missing = soFar.missingRepetitions();
        Duration limit = missing > 0
                ? ObjectUtils.min(block.pilotTime().multipliedBy(5).dividedBy(2), LONGEST)
                : block.pilotTime();
        return wall.nanoTime() - pilotBegan + Math.max(1, missing) * repetition <= limit.toNanos();
    }

    /** Whether the loads' costs surely differ by much. Only a test of slices in which both recover can then bound the difference well. */
    private static boolean differ(List<List<SliceCost>> costs) {
        SliceCost baseline = costs.getFirst().getLast();
        return costs.stream().anyMatch(own -> own.getLast().minus(baseline).least() > LARGE_DIFFERENCE);
    }

    /** Both halves of a test, in random order. They return whole trials if a load is found waiting. */
    private Optional<TrialMethod> repeat(TrialMethod method, Repetition test) throws InterruptedException {
        boolean referenceFirst = random.nextBoolean();
        Optional<TrialMethod> instead = referenceFirst ? runReference(method, test) : runSliced(method, test);
        if (instead.isPresent()) {
            return instead;
        }
        return referenceFirst ? runSliced(method, test) : runReference(method, test);
    }

    private Optional<TrialMethod> runReference(TrialMethod method, Repetition test) throws InterruptedException {
        if (test.turns() == 1) {
            runUnbroken(turns.shuffled(), test.turn(), false);
            return Optional.empty();
        }
        for (VariantProgress variant : turns.shuffled()) {
            history(variant).beginReference(test.turn().multipliedBy(test.turns()));
        }
        Optional<TrialMethod> instead = takeTurns(method, test.turn());
        if (instead.isEmpty()) {
            variants.forEach(variant -> history(variant).endTurns(test.turn()));
        }
        return instead;
    }

    private void runUnbroken(List<VariantProgress> order, Duration segment, boolean watch) throws InterruptedException {
        for (VariantProgress variant : order) {
            history(variant).beginReference(segment);
            variant.resume(Long.MAX_VALUE, false);
            while (watch
                    && variant.inWindow()
                    && variant.trial.load().againstFreezing().isEmpty()) {
                variant.run(SAMPLING_PERIOD);
                variant.sampleWait();
            }
            variant.runToEnd();
            history(variant).endUnbroken();
            if (watch) {
                history(variant).askForShortestSlice();
            }
        }
    }

    private Optional<TrialMethod> runSliced(TrialMethod method, Repetition test) throws InterruptedException {
        for (VariantProgress variant : turns.shuffled()) {
            variant.begin(Phase.MEASUREMENT, test.segment());
        }
        Optional<TrialMethod> instead = takeTurns(method, test.slice());
        if (instead.isEmpty()) {
            variants.forEach(variant -> history(variant).endSliced(test.slice(), history(variants.getFirst())));
        }
        return instead;
    }

    private Optional<TrialMethod> takeTurns(TrialMethod method, Duration turn) throws InterruptedException {
        return turns.run(
                method,
                turn,
                turns.working().stream()
                        .collect(Collectors.toMap(
                                variant -> variant.trial.name(),
                                variant -> history(variant).lastReferenceNanos())));
    }

    private LoadHistory history(VariantProgress variant) {
        return histories.computeIfAbsent(variant, LoadHistory::new);
    }

    private List<LoadProfile> profiles() {
        return turns.working().stream()
                .map(variant -> history(variant).profile(block.choice.schedule()))
                .toList();
    }
}
