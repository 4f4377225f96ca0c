package dev.benchbook.probe;

import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.system.Instance;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.system.postgres.PostgresBuild;
import java.util.Locale;
import java.util.Optional;

/** Internal. A probe that runs on request. */
public interface ProbeKind {
    /**
     * Throws {@link Unavailable} if this machine or system lacks something that the probe needs. Does not run the
     * probe.
     */
    void check(SystemUnderTest system);

    /** The plan with what the probe needs of the system from its start. */
    default LaunchPlan addTo(LaunchPlan plan) {
        return plan;
    }

    /** Creates the probe for a started instance. Its system must have passed {@link #check}. */
    Probe attach(Instance instance, Host host, Journal journal, VariantClock clock);

    /** Why its readings would be wrong if the load were frozen in the middle of its work. */
    default Optional<String> againstFreezing() {
        return Optional.empty();
    }

    /** The kind that is stored under this name. */
    static ProbeKind named(String name) {
        return switch (Probes.valueOf(name.toUpperCase(Locale.ROOT))) {
            case WAITS -> new WaitProbe.Kind();
            case LOCKS -> new LockProbe.Kind();
            case COUNTERS -> new CounterProbe.Kind();
            case PROFILE -> new ProfileProbe.Kind();
            case ALLOCATION -> new HeapProbe.Kind(Probes.ALLOCATION);
            case GC -> new HeapProbe.Kind(Probes.GC);
        };
    }

    /** For a kind that needs PostgreSQL. */
    static PostgresBuild postgres(SystemUnderTest system) {
        return system.capabilities()
                .find(PostgresBuild.class)
                .orElseThrow(() -> new Unavailable(
                        "It needs a PostgreSQL server. Give the experiment one, or leave the probe out."));
    }
}
