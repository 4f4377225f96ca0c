package dev.benchbook.engine.slice;

import dev.benchbook.model.Schedule;
import java.time.Duration;

/** Internal. The two parts of a trial's load. */
public enum Phase {
    WARM_UP,
    MEASUREMENT;

    public Duration lengthIn(Schedule schedule) {
        return this == WARM_UP ? schedule.warmup() : schedule.measure();
    }
}
