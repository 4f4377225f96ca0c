package dev.benchbook.load;

import dev.benchbook.failure.Unavailable;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.postgres.Dataset;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.Preparation;
import dev.benchbook.system.SystemUnderTest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Internal. Puts one workload on any system that has the capabilities which it needs. */
public interface WorkloadDriver {
    /** Throws unless it can load a system with these options, which are none if the experiment has no system for it. It runs nothing. */
    void check(Capabilities options);

    /** The plan, which has the treatments in it, with what the load demands of the system. */
    default LaunchPlan addTo(LaunchPlan plan, Definition definition) {
        return plan;
    }

    /** The load for a started instance, which offers this. */
    Load attach(Capabilities instance, LoadContext context);

    /** Values that are equal as long as the files that it names are. */
    default List<String> inputs() {
        return List.of();
    }

    default TrialCosts costs(Capabilities options) {
        return TrialCosts.SMALL;
    }

    /** The warm-up that the workload's own source asks for, which holds unless the experiment sets one. */
    default Optional<Duration> ownWarmup() {
        return Optional.empty();
    }

    /** Why no pilot can test slices of it, as a clause that can follow "because". */
    default Optional<String> againstSlices(Schedule.Slices asked) {
        return Optional.empty();
    }

    /** Whether it is known to write. Otherwise only running it can tell. */
    default boolean surelyWrites() {
        return false;
    }

    /** Whether its client is Java in the worker, and so busy that compiling it matters. */
    default boolean hasCompiledClient() {
        return false;
    }

    /** The data that it starts from, if it has a server. */
    default Dataset dataset() {
        return Dataset.EMPTY;
    }

    /** The files that go with it to another machine. */
    default List<Path> files() {
        return List.of();
    }

    /** Under the machine's lock, once its system is prepared. Throws {@link Unavailable} if the workload cannot run on that. */
    default void prepare(SystemUnderTest system, Definition definition, Preparation preparation) {}

    /** Whether its trials are as short as {@link #costs} allows unless the user says otherwise. */
    default boolean prefersShortTrials() {
        return false;
    }

    /** What one operation takes, if it has had a dry run. */
    default Duration operationTime() {
        return Duration.ZERO;
    }
}
