package dev.benchbook.slice;

import static java.time.Duration.ofNanos;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds programs that undo each other's work, as two do that share a build cache. Each would redo it in every turn, however that ends. */
final class Interference {
    /** Noise makes a first run the slower one now and then, but seldom so often in a row. */
    private static final int REPETITIONS = 4;

    private static final double NOTABLE = 1.1;

    private Interference() {}

    /** The variant whose run takes clearly longer after another variant's than after its own. {@code variants} ran last in this order. */
    static Optional<VariantProgress> find(List<VariantProgress> variants) throws InterruptedException {
        List<VariantProgress> suspects = new ArrayList<>(variants);
        for (int repetition = 0; repetition < REPETITIONS && !suspects.isEmpty(); repetition++) {
            for (VariantProgress variant : variants) {
                long first = timeOneRun(variant);
                if (suspects.contains(variant) && !isSlower(first, timeOneRun(variant))) {
                    suspects.remove(variant);
                }
            }
        }
        return suspects.stream().findFirst();
    }

    /** By more than it takes to refill the CPU's caches. */
    private static boolean isSlower(long first, long second) {
        return first > NOTABLE * second && first - second > SliceCost.LONGEST_RECOVERY.toNanos();
    }

    private static long timeOneRun(VariantProgress variant) throws InterruptedException {
        variant.begin(Phase.MEASUREMENT, ofNanos(variant.runLength()));
        variant.runToEnd();
        variant.endPhase();
        return variant.timeInPhase();
    }
}
