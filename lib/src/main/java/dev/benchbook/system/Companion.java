package dev.benchbook.system;

import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Moment;
import dev.benchbook.model.run.Readings;
import java.util.List;

/** Internal. Something that is up beside one trial's system, such as a standby or a second load. It starts and stops with that. */
public interface Companion extends AutoCloseable {
    /** The load is about to run, to warm up or to be measured. */
    default void resume() {}

    /** What follows the next {@link #resume} is measured. */
    default void beginMeasuring() {}

    /** The load has stopped running. */
    default void pause() {}

    /** The PIDs of the processes that work for it, the server's included. */
    List<Long> processes();

    List<Evidence> evidence(Moment moment);

    /** Called once, after the system's own probes have been read. */
    default Readings readings() {
        return Readings.NONE;
    }

    @Override
    void close();
}
