package dev.benchbook.worker;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** The order of a round's trials. It follows from the run's seed and the round alone, so a plan and a resumed run agree on it. */
final class RoundOrder {
    private RoundOrder() {}

    /** A block with its variants in the order in which whole trials run, and the seed for all else that is drawn for it. */
    record Entry(Block block, long seed) {}

    static List<Entry> of(int round, long runSeed, List<Block> blocks) {
        RandomGenerator random = new SplittableRandom(new SplittableRandom(runSeed).nextLong() + round).split();
        return shuffled(blocks, random).stream()
                .map(block -> new Entry(new Block(block.name(), shuffled(block.variants(), random)), random.nextLong()))
                .toList();
    }

    static <T> List<T> shuffled(List<T> items, RandomGenerator random) {
        List<T> order = new ArrayList<>(items);
        Collections.shuffle(order, random);
        return order;
    }
}
