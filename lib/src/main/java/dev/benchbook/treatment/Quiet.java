package dev.benchbook.treatment;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.host.Machine;
import dev.benchbook.postgres.KnownSettings;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.postgres.PostgresOptions;

/** A preset for measurements of CPU and memory. */
public final class Quiet {

    private Quiet() {}

    /**
     * Sets the performance governor and switches turbo and NUMA balancing off, where the machine has them. Minimises a
     * server's disk I/O: no fsync, full-page writes, autovacuum or timed checkpoints. Your own settings take
     * precedence.
     */
    public static Treatment machine() {
        return new Treatment(new QuietHost());
    }

    @JsonTypeName("QuietHost")
    record QuietHost() implements TreatmentKind {
        @Override
        public String call() {
            return "Quiet.machine()";
        }

        @Override
        public String subject() {
            return "the quiet preset";
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            return PostgresOptions.withSettings(plan, settings -> KnownSettings.QUIET.forEach(settings::putIfAbsent))
                    .withHostSettings(settings -> settings.putAll(Machine.quietSettings(plan.host())));
        }
    }
}
