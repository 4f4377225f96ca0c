package dev.benchbook.engine.slice;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds programs that undo each other's work, as two do that share a build cache. Each would redo it in every turn, however that ends. */
final class Interference {
    /** Noise makes a first run the slower one now and then, but seldom so often in a row. */
    private static final int REPETITIONS = 4;

    private static final double NOTABLE = 1.1;

    private Interference() {}

    interface Timer {
        /** Runs it once, and returns the nanoseconds that it took. */
        long oneRun(VariantProgress variant) throws InterruptedException;
    }

    /** The variant whose run takes clearly longer after another variant's than after its own. {@code variants} ran last in this order. */
    static Optional<VariantProgress> find(List<VariantProgress> variants, Timer timer) throws InterruptedException {
        List<VariantProgress> suspects = new ArrayList<>(variants);
        for (int repetition = 0; repetition < REPETITIONS && !suspects.isEmpty(); repetition++) {
            for (VariantProgress variant : variants) {
                long first = timer.oneRun(variant);
                if (suspects.contains(variant) && !isSlower(first, timer.oneRun(variant))) {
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
}
