package dev.benchbook.probe;

import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Journal;
import dev.benchbook.system.Instance;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.system.postgres.PostgresSystem;
import java.util.Optional;

/** Internal. A probe that runs on request. */
public interface ProbeKind {
    /**
     * Throws {@link Unavailable} if this machine or system lacks something that the probe needs. Does not run the
     * probe.
     */
    void check(SystemUnderTest system);

    /** Creates the probe for a started instance. Its system must have passed {@link #check}. */
    Probe attach(Instance instance, Journal journal, VariantClock clock);

    /** Why its readings would be wrong if the load were frozen in the middle of its work. */
    default Optional<String> againstFreezing() {
        return Optional.empty();
    }

    /** The kind that is stored under this name. */
    static ProbeKind named(String name) {
        return switch (name) {
            case "waits" -> new WaitProbe.Kind();
            case "locks" -> new LockProbe.Kind();
            case "counters" -> new CounterProbe.Kind();
            case "profile" -> new ProfileProbe.Kind();
            case "allocation" -> new HeapProbe.Kind(Probes.ALLOCATION);
            case "gc" -> new HeapProbe.Kind(Probes.GC);
            default -> throw new IllegalArgumentException("no probe " + name);
        };
    }

    /** The system as a server, for a kind that needs one. */
    static PostgresSystem server(SystemUnderTest system) {
        if (system instanceof PostgresSystem server) {
            return server;
        }
        throw new Unavailable("It needs a server. Give the experiment one, or leave the probe out.");
    }
}
