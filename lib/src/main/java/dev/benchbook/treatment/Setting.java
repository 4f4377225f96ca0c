package dev.benchbook.treatment;

import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.postgres.Configuration;

/** Any setting of postgresql.conf. */
public final class Setting {
    private Setting() {}

    /** The setting with this value, such as {@code Setting.of("work_mem", "8MB")}. It is read back from the server. */
    public static Treatment of(String name, Object value) {
        return new Treatment(new TreatmentSpec.ServerSetting(Configuration.checkedName(name), value.toString()));
    }
}
