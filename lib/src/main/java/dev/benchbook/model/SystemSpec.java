package dev.benchbook.model;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.benchbook.text.Call;
import java.util.Map;
import java.util.Optional;

/** Internal. The system that an experiment names, as it is stored. Each kind is a record with a {@code @JsonTypeName}, in its system's package. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
public interface SystemSpec {
    /** Internal. What a notebook gives to {@code Experiment.of}. */
    interface Owner {
        /** Internal. */
        SystemSpec spec();
    }

    /** The calls that make it. */
    Call call();

    /** What it is, for the paragraph under a result, unless the run's builds tell that. */
    default Optional<String> describe() {
        return Optional.empty();
    }

    /** A sentence for the plan and the result, on what was not taken as the user gave it. */
    default Optional<String> note() {
        return Optional.empty();
    }

    /** The settings that every variant starts from. */
    default Map<String, String> settings() {
        return Map.of();
    }

    default SettingRules rules() {
        return SettingRules.NONE;
    }

    /** Whether it takes the workload's parameter of this name. */
    default boolean hasParameter(String name) {
        return false;
    }

    /** Whether it names a program, a library or a command, which even checking it against a machine might run. */
    boolean namesCode();

    /** The same, for what the user's own copy of the system replaces. */
    default boolean namesPrograms() {
        return false;
    }
}
