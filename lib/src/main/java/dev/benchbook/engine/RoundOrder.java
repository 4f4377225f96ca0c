package dev.benchbook.engine;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** The order of a round's trials. It follows from the run's seed and the round alone, so a plan and a resumed run agree on it. */
final class RoundOrder {
    private RoundOrder() {}

    /** A block with its variants in the order in which they start, and the seed for all else that is drawn for it. */
    record Entry(Block block, long seed) {}

    static List<Entry> of(int round, long runSeed, List<Block> blocks) {
        RandomGenerator random = generator(runSeed, round);
        return shuffled(blocks, random).stream()
                .map(block -> new Entry(
                        new Block(
                                block.name(),
                                balanced(
                                        block.variants(),
                                        round,
                                        ~runSeed + block.name().hashCode())),
                        random.nextLong()))
                .toList();
    }

    static long layoutSeed(int round, long runSeed) {
        return generator(runSeed, -round).nextLong();
    }

    /** A row of a random Latin square. Each square serves as many rounds as there are items, and in those each item has each position once. */
    static <T> List<T> balanced(List<T> items, int round, long seed) {
        int size = items.size();
        RandomGenerator random = generator(seed, (round - 1) / size);
        List<Integer> indexes = IntStream.range(0, size).boxed().toList();
        List<T> symbols = shuffled(items, random);
        int row = shuffled(indexes, random).get((round - 1) % size);
        return shuffled(indexes, random).stream()
                .map(column -> symbols.get((row + column) % size))
                .toList();
    }

    private static RandomGenerator generator(long seed, int number) {
        return new SplittableRandom(new SplittableRandom(seed).nextLong() + number).split();
    }

    private static <T> List<T> shuffled(List<T> items, RandomGenerator random) {
        List<T> order = new ArrayList<>(items);
        Collections.shuffle(order, random);
        return order;
    }
}
