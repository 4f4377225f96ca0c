package dev.benchbook.system;

import dev.benchbook.engine.slice.Window;
import dev.benchbook.model.run.Readings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Internal. A server that is up, as its load and the probes see it. */
public interface RunningServer {
    LaunchPlan plan();

    /** The PIDs of its processes as they were last listed, which costs little. */
    List<Long> processes();

    /** The same without those that have ended since. */
    List<Long> liveProcesses();

    /** The PIDs of those that work for its companions, whether or not they are its own. */
    default List<Long> companionProcesses() {
        return List.of();
    }

    /** The /proc directories of the threads that work for clients. */
    List<String> servingThreads();

    /** Why it must not be frozen in the middle of its work. */
    default Optional<String> againstFreezing() {
        return Optional.empty();
    }

    /** How often, by the wall clock, it flushes or cleans up what it has written. */
    default Duration maintenanceInterval() {
        return Window.UNLIMITED;
    }

    /** Waits until its counters have all that the clients which have left did. */
    default void awaitDisconnects() {}

    /** Whether it has exited although its clients may not notice. Any thread may ask. */
    default boolean hasExited() {
        return false;
    }

    /** The counters that it keeps itself. */
    default Statistics statistics() {
        return new Statistics() {};
    }

    interface Statistics {
        default Map<String, Double> read() {
            return Map.of();
        }

        /** Adds metrics, given what each counter grew by in so many transactions. */
        default void add(ToDoubleFunction<String> growth, double transactions, Readings.Builder readings) {}

        /** Whether the load wrote, and so touches new memory for as long as it runs. */
        default boolean wrote(ToDoubleFunction<String> growth, double transactions) {
            return false;
        }
    }
}
