package dev.benchbook.system.postgres;

import dev.benchbook.model.run.Evidence;
import dev.benchbook.postgres.SessionSettings;
import dev.benchbook.postgres.SettingValue;
import java.util.List;
import java.util.Map;

/** Internal. Compares the settings that a variant asked for with those of a session. */
public final class SettingEvidence {

    private SettingEvidence() {}

    public static List<Evidence> of(Map<String, String> asked, SessionSettings session) {
        return asked.entrySet().stream()
                // The mapping proves the size, also where the server had help in choosing it.
                .filter(setting -> !setting.getKey().equals("huge_page_size"))
                .map(setting -> of(setting.getKey(), setting.getValue(), session))
                .toList();
    }

    private static Evidence of(String name, String asked, SessionSettings session) {
        SettingValue found = session.get(name).orElse(null);
        if (found == null) {
            return Evidence.of(name, asked, "no such setting", false);
        }
        String fault = !found.is(asked) ? origin(found) : session.isOff(name) ? "" : lack(name, session);
        return Evidence.of(name, asked, found.shown() + fault, fault.isEmpty());
    }

    private static String origin(SettingValue found) {
        if (found.name().matches("transaction_(isolation|read_only|deferrable)")) {
            return ", as default_" + found.name() + " decides it";
        }
        return found.ours() || found.source().equals("override")
                ? ", to which the server changed it"
                : ", set by " + found.source();
    }

    /** Why a setting that has its value still cannot work. */
    private static String lack(String name, SessionSettings session) {
        if (name.matches("jit(_.*)?") && !session.isOff("jit") && !session.hasJit()) {
            return ", but this build has no JIT. Use one built with LLVM";
        }
        return name.equals("ssl") ? ", but Benchbook's clients do not use SSL" : "";
    }
}
