package dev.benchbook.process;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.random.RandomGenerator;
import org.apache.commons.lang3.StringUtils;

/**
 * Internal. Draws the CPUs on which frozen threads will resume. Linux leaves a thread where it last ran, so otherwise one
 * variant can keep a better placement for seconds. A fixed placement would be worse still: which threads talk to each other is not known, so it would favour one variant for the whole trial.
 */
public final class RandomPlacement {
    private final List<Integer> cpus;
    private final RandomGenerator random;
    private final List<Long> pinned = new ArrayList<>();

    /** {@code cpus} are those that the threads may use. */
    public RandomPlacement(List<Integer> cpus, RandomGenerator random) {
        this.cpus = cpus;
        this.random = random;
    }

    /** Spreads frozen threads, given by their /proc directories, evenly over the first CPUs in random order. */
    public void pin(List<String> threads) {
        List<String> order = new ArrayList<>(threads);
        Collections.shuffle(order, random);
        for (int i = 0; i < order.size(); i++) {
            pinned.add(Long.valueOf(StringUtils.substringAfterLast(order.get(i), '/')));
            Affinity.move(pinned.getLast(), List.of(cpus.get(i % cpus.size())));
        }
    }

    /** Call it as soon as the threads have been thawed. */
    public void unpin() {
        pinned.forEach(thread -> Affinity.move(thread, cpus));
        pinned.clear();
    }
}
