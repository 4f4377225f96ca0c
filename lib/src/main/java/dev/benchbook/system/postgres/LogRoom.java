package dev.benchbook.system.postgres;

import dev.benchbook.model.Schedule;
import dev.benchbook.postgres.LogSegments;
import dev.benchbook.text.Units;
import java.util.OptionalLong;

/** How much empty log a variant's trials begin with: twice what any has filled, and before the first a guess. */
final class LogRoom {
    private static final long GUESS_PER_SECOND = 16 * Units.MB;
    /** The default of max_wal_size, at which a server begins to reuse segments by itself. */
    static final long MOST = Units.GB;

    private final long guess;
    private OptionalLong filled = OptionalLong.empty();

    LogRoom(Schedule schedule) {
        guess = GUESS_PER_SECOND * schedule.warmup().plus(schedule.measure()).toSeconds();
    }

    long bytes() {
        return Math.min(MOST, filled.isPresent() ? 2 * filled.getAsLong() : guess);
    }

    void note(LogSegments used) {
        filled = OptionalLong.of(Math.max(filled.orElse(0), used.filled()));
    }
}
