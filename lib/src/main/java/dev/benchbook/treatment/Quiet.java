package dev.benchbook.treatment;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.host.Machine;
import dev.benchbook.system.LaunchPlan;
import java.util.Map;

/** A preset for measurements of CPU and memory. */
public final class Quiet {
    private static final Map<String, String> SERVER_SETTINGS = Map.ofEntries(
            Map.entry("fsync", "off"),
            Map.entry("synchronous_commit", "off"),
            Map.entry("full_page_writes", "off"),
            Map.entry("autovacuum", "off"),
            Map.entry("checkpoint_timeout", "1d"),
            Map.entry("max_wal_size", "16GB"),
            Map.entry("bgwriter_lru_maxpages", "0"),
            Map.entry("backend_flush_after", "0"));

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
            return plan.withSettings(settings -> SERVER_SETTINGS.forEach(settings::putIfAbsent))
                    .withHostSettings(settings -> settings.putAll(Machine.quietSettings(plan.host())));
        }
    }
}
