package dev.benchbook.host;

import java.time.Instant;

/** The machine's queue, as a newcomer finds it. */
public final class QueuePlaces {
    private QueuePlaces() {}

    public static int taken() {
        try (MachineQueue late = MachineQueue.join(Instant.now())) {
            return late.ahead();
        }
    }
}
