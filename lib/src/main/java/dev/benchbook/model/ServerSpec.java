package dev.benchbook.model;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.benchbook.failure.Require;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Internal. The server that every variant starts from.
 *
 * @param binaries the bin directory; absent if the worker is to find one
 * @param leftOut the settings of the user's configuration file that are not used, each with the reason
 */
public record ServerSpec(
        @Nullable String binaries,
        Map<String, String> settings,
        List<String> initdb,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> leftOut) {
    public ServerSpec {
        leftOut = requireNonNullElse(leftOut, Map.of());
    }

    /** Whether a setting's value is a library or a command, or says where to find one. */
    public static boolean namesCode(String setting) {
        return setting.matches("(?is).*(librar|command|provider|include|extension_control_path).*");
    }

    /** These programs, with the other's settings and options where this has none. */
    public ServerSpec addedTo(@Nullable ServerSpec other) {
        Require.that(other != null, "The run had no server. Leave the server out.");
        Map<String, String> all = new TreeMap<>(requireNonNull(other).settings);
        all.putAll(settings);
        return new ServerSpec(binaries, all, initdb.isEmpty() ? other.initdb : initdb, other.leftOut);
    }

    /** A sentence on what was left out, if anything was. */
    public Optional<String> describeLeftOut() {
        Map<String, List<String>> byReason = new TreeMap<>();
        new TreeMap<>(leftOut)
                .forEach((name, reason) ->
                        byReason.computeIfAbsent(reason, _ -> new ArrayList<>()).add(name));
        return byReason.entrySet().stream()
                .map(group -> String.join(", ", group.getValue()) + " (" + group.getKey() + ")")
                .reduce((some, more) -> some + "; " + more)
                .map(all -> "Left out of the configuration file: " + all + ".");
    }
}
