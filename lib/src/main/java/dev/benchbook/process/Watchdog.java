package dev.benchbook.process;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Internal. Runs an action on another thread unless it is closed in time. Used to time out a blocking wait. */
public final class Watchdog implements AutoCloseable {
    /** The timeout for a step that is normally quick. */
    public static final Duration STEP = ofMinutes(10);

    /** The timeout for a step whose time grows with the data. */
    public static final Duration BULK = ofHours(24);

    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile boolean fired;

    public static Watchdog after(Duration limit, Runnable action) {
        return when(limit, () -> true, action);
    }

    /** Tests the condition once in every period, and runs the action the first time that it holds. */
    public static Watchdog when(Duration period, BooleanSupplier condition, Runnable action) {
        Watchdog watchdog = new Watchdog();
        watchdog.watch(period, condition, action);
        return watchdog;
    }

    /** The same for one that has not been set going. */
    public void watch(Duration period, BooleanSupplier condition, Runnable action) {
        Thread.ofVirtual().start(() -> {
            try {
                while (!fired && !closed.await(period.toMillis(), TimeUnit.MILLISECONDS)) {
                    if (condition.getAsBoolean()) {
                        fired = true;
                        action.run();
                    }
                }
            } catch (InterruptedException e) {
                // The waiting thread has been interrupted too.
            }
        });
    }

    public boolean fired() {
        return fired;
    }

    @Override
    public void close() {
        closed.countDown();
    }
}
