package dev.benchbook.treatment;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.postgres.Configuration;
import dev.benchbook.postgres.PostgresSpec;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.postgres.PostgresOptions;
import java.util.Optional;

/** Any setting of postgresql.conf. */
public final class Setting {
    private Setting() {}

    /** The setting with this value, such as {@code Setting.of("work_mem", "8MB")}. It is read back from the server. */
    public static Treatment of(String name, Object value) {
        return new Treatment(new ServerSetting(Configuration.checkedName(name), value.toString()));
    }

    @JsonTypeName("ServerSetting")
    record ServerSetting(String name, String value) implements TreatmentKind {
        @Override
        public String call() {
            return TreatmentSpec.call("Setting.of", name, value);
        }

        @Override
        public boolean namesCode() {
            return PostgresSpec.isCode(name);
        }

        @Override
        public String subject() {
            return name;
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            return PostgresOptions.withSettings(plan, settings -> settings.put(name, value));
        }

        @Override
        public Optional<Capabilities.Need> needs() {
            return Optional.of(PostgresOptions.NEED);
        }
    }
}
