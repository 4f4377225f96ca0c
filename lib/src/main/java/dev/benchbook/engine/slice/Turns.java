package dev.benchbook.engine.slice;

import static java.util.Objects.requireNonNull;

import dev.benchbook.model.run.TrialMethod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** Lets paused trials take turns, in random order, so that only one runs at any moment. */
final class Turns {
    private final List<VariantProgress> variants;
    private final RandomGenerator random;

    Turns(List<VariantProgress> variants, RandomGenerator random) {
        this.variants = variants;
        this.random = random;
    }

    List<VariantProgress> shuffled() {
        List<VariantProgress> order = new ArrayList<>(variants);
        Collections.shuffle(order, random);
        return order;
    }

    List<VariantProgress> working() {
        return variants.stream().filter(variant -> variant.trial.working()).toList();
    }

    /**
     * Runs the phase that they have begun to its end. If a load is found waiting it stops at once, leaves that one running, and
     * returns the method to use instead.
     *
     * @param slice the method's length, or a shorter one that the pilot tries
     * @param lengths how long each is expected to take, in nanoseconds, so that unequal ones can end together; may be empty
     */
    Optional<TrialMethod> run(TrialMethod method, Duration slice, Map<String, Long> lengths)
            throws InterruptedException {
        double longest = Math.max(
                1, lengths.values().stream().mapToLong(Long::longValue).max().orElse(0));
        while (!variants.stream().allMatch(VariantProgress::done)) {
            for (VariantProgress variant : shuffled()) {
                if (variant.done()) {
                    continue;
                }
                if (!method.frozen()) {
                    variant.resume(slice.toNanos(), true);
                    variant.run(Long.MAX_VALUE);
                    variant.pause();
                    continue;
                }
                Long length = lengths.get(variant.trial.name());
                variant.credit += (long) (slice.toNanos() * (length == null ? 1 : Math.max(0.001, length / longest)));
                Optional<TrialMethod> instead = variant.credit >= slice.toNanos() / 2
                        ? runAndFreeze(variant, slice, requireNonNull(method.slice()))
                        : Optional.empty();
                if (instead.isPresent()) {
                    return instead;
                }
            }
        }
        return Optional.empty();
    }

    /** Runs the phase that they have begun to its end, in turns of whole runs. A turn holds the longest of those. */
    void alternate(Duration turn) throws InterruptedException {
        while (!variants.stream().allMatch(VariantProgress::done)) {
            long length =
                    working().stream().mapToLong(VariantProgress::runLength).reduce(turn.toNanos(), Math::max);
            for (VariantProgress variant : shuffled()) {
                variant.credit += length;
                if (!variant.done()) {
                    variant.spendCreditOnRuns();
                }
            }
        }
    }

    /** A load is never frozen during a long wait, which would go on uncounted. */
    private static Optional<TrialMethod> runAndFreeze(VariantProgress variant, Duration slice, Duration judgedAt)
            throws InterruptedException {
        long before = variant.timeInPhase();
        variant.resume(Long.MAX_VALUE, false);
        variant.run(slice.toNanos());
        while (variant.inWindow()) {
            long wait = variant.sampleWait().orElse(0);
            Optional<TrialMethod> instead = MethodChoice.againstWaits(judgedAt, variant.waits);
            if (instead.isPresent()) {
                return instead;
            }
            if (!WaitStatistics.isLong(wait, judgedAt)) {
                break;
            }
            variant.run(0);
        }
        variant.pause();
        variant.credit -= variant.timeInPhase() - before;
        return Optional.empty();
    }
}
