package dev.benchbook.postgres;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.SettingRules;
import dev.benchbook.model.SystemSpec;
import dev.benchbook.text.Call;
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
 * @param custom the settings of that file with a dot in their names, which may be an application's own
 */
@JsonTypeName("PostgreSQL")
public record PostgresSpec(
        @Nullable String binaries,
        Map<String, String> settings,
        List<String> initdb,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> leftOut,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> custom)
        implements SystemSpec {
    public PostgresSpec {
        custom = requireNonNullElse(custom, Map.of());
        leftOut = requireNonNullElse(leftOut, Map.of());
    }

    /** Whether a setting's value is a library or a command, or says where to find one. */
    public static boolean isCode(String setting) {
        return setting.matches("(?is).*(librar|command|provider|include|extension_control_path).*");
    }

    /** These programs, with the other's settings and options where this has none. */
    public PostgresSpec addedTo(@Nullable SystemSpec stored) {
        if (!(stored instanceof PostgresSpec other)) {
            throw new BenchbookException("The run had no PostgreSQL server. Leave the server out.");
        }
        Map<String, String> all = new TreeMap<>(other.settings);
        all.putAll(settings);
        return new PostgresSpec(binaries, all, initdb.isEmpty() ? other.initdb : initdb, other.leftOut, other.custom);
    }

    /** Those of these settings that the server must know. It need not know a custom one, as the server that the file came from did not have to. */
    public Map<String, String> withoutCustom(Map<String, String> all) {
        Map<String, String> known = new TreeMap<>(all);
        custom.forEach(known::remove);
        return known;
    }

    @Override
    public Optional<String> note() {
        Map<String, List<String>> byReason = new TreeMap<>();
        new TreeMap<>(leftOut)
                .forEach((name, reason) ->
                        byReason.computeIfAbsent(reason, _ -> new ArrayList<>()).add(name));
        return byReason.entrySet().stream()
                .map(group -> String.join(", ", group.getValue()) + " (" + group.getKey() + ")")
                .reduce((some, more) -> some + "; " + more)
                .map(all -> "Left out of the configuration file: " + all + ".");
    }

    /** Only a configuration file can give a setting that the server need not know. */
    @Override
    public Call call() {
        String file = new TreeMap<>(custom)
                .entrySet().stream()
                        .map(one -> one.getKey() + " = '"
                                + one.getValue()
                                        .replace("\\", "\\\\")
                                        .replace("'", "''")
                                        .replace("\n", "\\n") + "'\n")
                        .collect(joining());
        return (binaries == null ? Call.of("Postgres.find") : Call.of("Postgres.at", binaries))
                .thenIf(!initdb.isEmpty(), "initdb", initdb)
                .thenIf(
                        !custom.isEmpty(),
                        "conf",
                        Call.of("Files.writeString", Call.of("Files.createTempFile", "custom", ".conf"), file))
                .thenEach(
                        withoutCustom(settings).entrySet(),
                        (so, one) -> so.then("set", one.getKey(), Call.typed(one.getValue())));
    }

    @Override
    public SettingRules rules() {
        return new KnownSettings();
    }

    @Override
    public boolean namesCode() {
        return settings.keySet().stream().anyMatch(PostgresSpec::isCode);
    }

    @Override
    public boolean namesPrograms() {
        return binaries != null;
    }
}
