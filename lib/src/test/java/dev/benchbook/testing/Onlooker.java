package dev.benchbook.testing;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Looks at what goes on while something runs. */
public final class Onlooker {
    private Onlooker() {}

    /** Runs {@code look} every 50 ms, on another thread, until the work is done. */
    public static <T> T during(Supplier<T> work, Runnable look) {
        try (ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor()) {
            timer.scheduleWithFixedDelay(look, 0, 50, TimeUnit.MILLISECONDS);
            return work.get();
        }
    }
}
