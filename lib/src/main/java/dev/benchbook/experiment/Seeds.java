package dev.benchbook.experiment;

import dev.benchbook.engine.Request;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** A new seed for each run of an experiment and its copies. It is drawn ahead, so that a plan shows the next run's order. */
final class Seeds {
    private final AtomicLong next = new AtomicLong(draw());

    private static long draw() {
        return ThreadLocalRandom.current().nextInt(Integer.MAX_VALUE);
    }

    long of(Request.Mode mode) {
        return mode == Request.Mode.PLAN ? next.get() : next.getAndSet(draw());
    }
}
