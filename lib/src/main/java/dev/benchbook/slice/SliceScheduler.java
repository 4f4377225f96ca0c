package dev.benchbook.slice;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.benchbook.model.TrialMethod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.random.RandomGenerator;

/**
 * Internal. Runs the loads of a block's trials so that only one runs at any moment. Until the block has a method, each load
 * is first observed for a moment before anything interrupts it. If that rules slices out, the same trials go on one after the other, in the order given.
 */
public final class SliceScheduler {
    private static final long OBSERVATION = ofMillis(300).toNanos();
    private static final long SAMPLING_PERIOD = ofMillis(5).toNanos();

    /** After this much of each load's own time, and so many transactions, the lag of a system's statistics no longer matters. */
    private static final long EARLY_COMPARISON = ofSeconds(3).toNanos();

    private static final long ENOUGH_TRANSACTIONS = 100;

    private final List<VariantProgress> variants;
    private final BlockState block;
    private final RandomGenerator random;
    private final Map<VariantProgress, Duration> shortestSlices = new HashMap<>();

    /** The phases in which a slice has run. */
    private final Set<Phase> sliced = EnumSet.noneOf(Phase.class);

    public SliceScheduler(List<? extends Participant> trials, BlockState block, RandomGenerator random) {
        variants = trials.stream()
                .map(trial -> new VariantProgress(trial, block.choice.schedule()))
                .toList();
        this.block = block;
        this.random = random;
    }

    /**
     * Takes every trial through warm-up and measurement, finishes it, and returns how it was measured. Returns nothing, and leaves the
     * trials unfinished, if slices prove invalid once some have run. The block's state then says whole trials.
     */
    public Optional<TrialMethod> run() throws InterruptedException {
        boolean deciding = block.method().isEmpty();
        for (Phase phase : Phase.values()) {
            if (!block.whole()) {
                runInSlices(phase);
            }
            if (!block.whole() && block.method().isPresent()) {
                shuffled().forEach(VariantProgress::endPhase);
                review(phase, deciding);
            }
        }
        if (block.whole() && !sliced.isEmpty()) {
            return Optional.empty();
        }
        // A load that is still running was found waiting, and must not be frozen.
        for (VariantProgress variant : variants.stream()
                .sorted(Comparator.comparing(one -> !one.running()))
                .toList()) {
            runAlone(variant);
        }
        TrialMethod method = block.method().orElse(TrialMethod.whole(null));
        return Optional.of(
                method.sliced()
                                && !sliced.contains(Phase.MEASUREMENT)
                                && !working().isEmpty()
                        ? TrialMethod.whole("without a warm-up, the load ended while it was first being observed")
                        : method);
    }

    private void runInSlices(Phase phase) throws InterruptedException {
        shuffled().forEach(variant -> variant.begin(phase));
        if (block.method().isEmpty()) {
            observe();
        }
        Map<VariantProgress, Double> shares = shares(phase);
        boolean compared = block.writesCompared;
        while (!block.whole() && !variants.stream().allMatch(VariantProgress::done)) {
            for (VariantProgress variant : shuffled()) {
                if (!block.whole() && !variant.done()) {
                    sliced.add(phase);
                    runSlice(variant, shares.getOrDefault(variant, 1.0));
                }
            }
            compared = compared || block.whole() || compareWritesEarly();
        }
    }

    private List<VariantProgress> working() {
        return variants.stream().filter(variant -> variant.trial.working()).toList();
    }

    private void runAlone(VariantProgress variant) throws InterruptedException {
        for (Phase phase : Phase.values()) {
            if (!variant.hasBegun(phase)) {
                variant.begin(phase);
            }
            if (phase == Phase.MEASUREMENT || !variant.hasBegun(Phase.MEASUREMENT)) {
                variant.runToEnd();
                variant.endPhase();
            }
        }
        if (variant.trial.working()) {
            block.lengths.put(variant.trial.name(), variant.timeInPhase());
        }
        variant.trial.finish();
    }

    /** Chooses a method from the start of each load. It stops at the first that rules slices out, and leaves that one running. */
    private void observe() throws InterruptedException {
        List<Observation> seen = new ArrayList<>();
        for (VariantProgress variant : variants) {
            if (block.whole() || variant.done()) {
                continue;
            }
            variant.resume(OBSERVATION, false);
            boolean freezable = variant.trial.load().againstFreezing().isEmpty();
            while (freezable && variant.inWindow() && variant.waits.span().toNanos() < OBSERVATION) {
                variant.run(SAMPLING_PERIOD);
                variant.sampleWait();
            }
            variant.run(freezable ? 0 : Long.MAX_VALUE);
            if (variant.trial.working()) {
                shortestSlices.put(variant, variant.trial.load().shortestSlice());
                seen.add(observation(variant));
                block.use(block.choice.choose(seen));
            }
            endSlice(variant);
        }
    }

    /** Compares the loads' writes before the phase ends, if each has run for long enough. Returns whether it did. */
    private boolean compareWritesEarly() {
        if (working().stream().anyMatch(variant -> variant.trial.clock().nanoTime() < EARLY_COMPARISON)) {
            return false;
        }
        List<Observation> seen = working().stream().map(this::observation).toList();
        block.choice
                .againstWrites(seen, seen.stream().allMatch(one -> one.writes().transactions() >= ENOUGH_TRANSACTIONS))
                .ifPresent(block::use);
        return true;
    }

    /** Once a phase has ended, the counts of writes are complete and the loads are warm. */
    private void review(Phase phase, boolean deciding) {
        List<VariantProgress> working = working();
        if (block.method().orElseThrow().frozen()) {
            working.stream()
                    .flatMap(variant -> variant.trial.load().againstFreezing().stream())
                    .findFirst()
                    .map(TrialMethod::whole)
                    .ifPresent(block::use);
        }
        if (block.whole() || working.isEmpty() || block.writesCompared) {
            return;
        }
        if (deciding && phase == Phase.WARM_UP) {
            working.forEach(
                    variant -> shortestSlices.put(variant, variant.trial.load().shortestSlice()));
        }
        List<Observation> seen = working.stream().map(this::observation).toList();
        if (deciding && phase == Phase.WARM_UP) {
            block.use(block.choice.choose(seen));
        }
        block.choice.againstWrites(seen, true).ifPresent(block::use);
        block.writesCompared = phase == Phase.MEASUREMENT
                && seen.stream().anyMatch(one -> one.writes().any());
    }

    private Observation observation(VariantProgress variant) {
        return new Observation(
                variant.trial.load(),
                shortestSlices.getOrDefault(variant, Window.UNLIMITED),
                variant.waits,
                variant.trial.writes(),
                variant.trial.clock().nanoTime() / 1e9);
    }

    /** The share of the turns in which each frozen variant runs, so that loads of unequal length end together. */
    private Map<VariantProgress, Double> shares(Phase phase) {
        Map<VariantProgress, Double> lengths = new HashMap<>();
        for (VariantProgress variant : variants) {
            Optional<Long> expected = Optional.ofNullable(block.lengths.get(variant.trial.name()))
                    .or(() -> variant.trial.load().expectedLength().map(Duration::toNanos));
            if (phase == Phase.WARM_UP || (expected.isEmpty() && !variant.done())) {
                return Map.of();
            }
            lengths.put(variant, (double) Math.max(1, variant.done() ? 0 : expected.orElseThrow()));
        }
        double longest = Collections.max(lengths.values());
        lengths.replaceAll((_, length) -> Math.max(0.001, length / longest));
        return lengths;
    }

    private void runSlice(VariantProgress variant, double share) throws InterruptedException {
        TrialMethod method = block.method().orElseThrow();
        long slice = requireNonNull(method.slice()).toNanos();
        if (!method.frozen()) {
            variant.resume(slice, true);
            endSlice(variant);
            return;
        }
        variant.credit += (long) (share * slice);
        if (variant.credit >= slice / 2) {
            long before = variant.timeInPhase();
            variant.resume(Long.MAX_VALUE, false);
            variant.run(slice);
            endSlice(variant);
            variant.credit -= variant.timeInPhase() - before;
        }
    }

    /** Pauses the variant as soon as that is safe: at the end of its window, or under freezing when it is in no long wait. */
    private void endSlice(VariantProgress variant) throws InterruptedException {
        while (variant.inWindow() && !block.whole()) {
            TrialMethod method = block.method().orElseThrow();
            if (!method.frozen()) {
                variant.run(Long.MAX_VALUE);
                break;
            }
            long wait = variant.sampleWait().orElse(0);
            block.use(block.choice.afterWaits(method, variant.waits));
            if (!WaitStatistics.isLong(wait, requireNonNull(method.slice()))) {
                break;
            }
            variant.run(0);
        }
        if (!block.whole()) {
            variant.pause();
        }
    }

    private List<VariantProgress> shuffled() {
        List<VariantProgress> order = new ArrayList<>(variants);
        Collections.shuffle(order, random);
        return order;
    }
}
