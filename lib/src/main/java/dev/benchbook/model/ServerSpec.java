package dev.benchbook.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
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
