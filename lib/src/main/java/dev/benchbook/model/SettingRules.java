package dev.benchbook.model;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Internal. What a kind of system knows of its own settings, for the diagnostics. */
public interface SettingRules {
    SettingRules NONE = new SettingRules() {};

    /** A sentence, if this setting does nothing among those that a trial reported. */
    default Optional<String> whyIdle(String name, Map<String, String> reported) {
        return Optional.empty();
    }

    /** Whether a user who asked for the reported value of this setting expects it to do something. */
    default boolean isMeantToAct(String name, Map<String, String> reported) {
        return true;
    }

    /** Whether it follows from the build or from other settings, so that a difference in it is no news. */
    default boolean isDerived(String name) {
        return false;
    }

    /** Whether a difference in it is known to change much. */
    default boolean isWeighty(String name) {
        return false;
    }

    /** Whether it is one of Benchbook's own means, which the user did not ask for. */
    default boolean isImplied(String name, String value) {
        return false;
    }

    /** Whether other evidence shows what it does. */
    default boolean isShownOtherwise(String name) {
        return false;
    }

    /** The settings that this one decides, itself included. */
    default List<String> decidedBy(String name) {
        return List.of(name);
    }
}
