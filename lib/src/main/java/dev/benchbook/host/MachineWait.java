package dev.benchbook.host;

import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;

import dev.benchbook.text.Units;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Waits in the queue until the machine's lock can be had. */
record MachineWait(MachineQueue place, Consumer<String> progress) {
    /** Whoever leaves a free machine unused for so long is taken to have been suspended, and is passed. */
    private static final Duration PATIENCE = ofSeconds(30);

    /** Polling slightly disturbs the running experiment. */
    private static final long LONGEST_PAUSE_MILLIS = 2000;

    /** {@code lock} gives nothing while another holds the lock. */
    <T> T until(Supplier<Optional<T>> lock) throws InterruptedException {
        long began = System.nanoTime();
        long lastBusy = began;
        for (int attempt = 0; ; attempt++) {
            int ahead = place.ahead();
            boolean free = place.isMachineFree();
            long now = System.nanoTime();
            lastBusy = free ? lastBusy : now;
            Optional<T> held = free && now - lastBusy >= ahead * PATIENCE.toNanos() ? lock.get() : Optional.empty();
            if (held.isPresent()) {
                return held.get();
            }
            if (attempt > 0) {
                progress.accept("Waiting for " + (free ? "an earlier run" : RecoveryWatcher.holder())
                        + " to finish: a machine runs one at a time. This is number " + Math.max(1, ahead)
                        + " in the queue · has waited "
                        + Units.time(ofSeconds(ofNanos(now - began).toSeconds())));
            }
            Thread.sleep(Math.min(LONGEST_PAUSE_MILLIS, 200 + 40L * attempt));
        }
    }
}
