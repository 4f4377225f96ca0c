package dev.benchbook.treatment;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.failure.Require;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.postgres.Configuration;
import dev.benchbook.postgres.PostgresSpec;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.postgres.PostgresOptions;
import dev.benchbook.system.postgres.StandbyPlan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A streaming standby of the server, on the same machine. It starts from each trial's data, with the server's settings but on ordinary pages. Its
 * metrics are {@code replay_lag} and {@code catch_up}, in milliseconds.
 */
public final class Standby extends Treatment {
    private final Replica replica;

    private Standby(Replica replica) {
        super(replica);
        this.replica = replica;
    }

    /** One that no commit waits for. */
    public static Standby asynchronous() {
        return new Standby(new Replica(false, Map.of()));
    }

    /** One that each commit waits for, as the server's {@code synchronous_commit} says. */
    public static Standby synchronous() {
        return new Standby(new Replica(true, Map.of()));
    }

    /** A setting of the standby alone, such as {@code set("recovery_prefetch", "on")}. It is read back from the standby. */
    public Standby set(String name, Object value) {
        String checked = Configuration.checkedName(name);
        Require.that(
                !checked.matches("primary_\\w+|hot_standby|cluster_name|huge_page.*"),
                "Benchbook sets the standby's " + checked + " itself. Leave it out.");
        Map<String, String> settings = new TreeMap<>(replica.own());
        settings.put(checked, value.toString());
        return new Standby(new Replica(replica.synchronous(), settings));
    }

    @JsonTypeName("Standby")
    record Replica(boolean synchronous, Map<String, String> own) implements TreatmentKind {
        private static final String NAMES = "synchronous_standby_names";

        @Override
        public String call() {
            return (synchronous ? "Standby.synchronous()" : "Standby.asynchronous()")
                    + new TreeMap<>(own)
                            .entrySet().stream()
                                    .map(setting -> TreatmentSpec.call(".set", setting.getKey(), setting.getValue()))
                                    .collect(joining());
        }

        @Override
        public String subject() {
            return "the standby";
        }

        @Override
        public List<String> settings() {
            return List.of(NAMES);
        }

        @Override
        public boolean namesCode() {
            return own.keySet().stream().anyMatch(PostgresSpec::isCode);
        }

        @Override
        public int sessions() {
            return 1;
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            return PostgresOptions.withCompanion(
                    synchronous ? PostgresOptions.withSettings(plan, settings -> settings.put(NAMES, "*")) : plan,
                    new StandbyPlan(synchronous, own));
        }

        @Override
        public Optional<Capabilities.Need> needs() {
            return Optional.of(PostgresOptions.NEED);
        }
    }
}
