package dev.benchbook.postgres;

import com.fasterxml.jackson.core.JsonProcessingException;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.Transport;
import dev.benchbook.text.Json;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Internal. The settings that a session of pgbench or psql starts with. */
public final class SessionSettings {

    /** The JDBC driver overrides these; it takes the time zone from the JVM. */
    private static final List<String> SET_BY_DRIVER = List.of("timezone", "datestyle", "extra_float_digits");

    /** Settings that only locate or name a throw-away server or its client, and do not affect its behaviour. */
    private static final Pattern INCIDENTAL = Pattern.compile(
            "port|listen_addresses|unix_socket_directories|data_directory|(hba|ident|config)_file|krb_server_keyfile|application_name|transport");

    private final Map<String, SettingValue> values = new TreeMap<>();

    private SessionSettings() {}

    public static SessionSettings ofNewSession(Cluster cluster, Transport transport) {
        String printed = cluster.psql(transport, Map.of())
                .with("--quiet", "--no-align", "--tuples-only", "-f", "-")
                .reading(Sql.text("session-settings"))
                .run(cluster.journal())
                .orFail("read the server's settings");
        SessionSettings session = new SessionSettings();
        try {
            // Skip any notices before the JSON.
            for (SettingValue value :
                    Json.MAPPER.readValue(printed.substring(printed.indexOf("[{\"name\"")), SettingValue[].class)) {
                session.values.put(value.name(), value);
            }
        } catch (JsonProcessingException e) {
            throw new BenchbookException("Could not read the server's settings: " + e.getOriginalMessage(), e);
        }
        return session;
    }

    public Optional<SettingValue> get(String name) {
        return Optional.ofNullable(values.get(name));
    }

    /** Whether a boolean setting is off. */
    public boolean isOff(String name) {
        return get(name).filter(setting -> setting.value().equals("off")).isPresent();
    }

    public boolean hasJit() {
        return get("jit compiler")
                .filter(state -> state.value().equals("available"))
                .isPresent();
    }

    /** The values as SHOW formats them. Most that have their default are left out. */
    public Map<String, String> shown(Predicate<String> evenAtDefault) {
        Map<String, String> shown = new TreeMap<>();
        values.values().stream()
                .filter(setting -> !INCIDENTAL.matcher(setting.name()).matches())
                .filter(setting -> evenAtDefault.test(setting.name())
                        || setting.source().equals("configuration file")
                        || !setting.value().equals(setting.builtIn())
                        || List.of("data_checksums", "debug_assertions", "jit compiler")
                                .contains(setting.name()))
                .forEach(setting -> shown.put(setting.name(), setting.shown()));
        return shown;
    }

    /** Gives a JDBC session the same settings. */
    public void applyTo(Connection connection) {
        SET_BY_DRIVER.forEach(name -> get(name)
                .ifPresent(setting ->
                        Sql.rows(connection, "SELECT pg_catalog.set_config(?, ?, false)", name, setting.value())));
    }

    /** A copy with the named settings reread from another session. A changed one has {@code ours} set to false. */
    public SessionSettings asIn(Connection connection, Set<String> names) {
        SessionSettings session = new SessionSettings();
        session.values.putAll(values);
        for (List<String> row :
                Sql.rows(connection, Sql.text("current-settings"), (Object) names.toArray(String[]::new))) {
            session.values.computeIfPresent(
                    row.get(0),
                    (name, plain) -> plain.value().equals(row.get(1))
                            ? plain
                            : new SettingValue(
                                    name,
                                    row.get(1),
                                    row.get(2),
                                    plain.type(),
                                    plain.unit(),
                                    plain.builtIn(),
                                    row.get(3),
                                    false));
        }
        return session;
    }
}
