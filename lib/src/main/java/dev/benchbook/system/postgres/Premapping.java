package dev.benchbook.system.postgres;

import static java.time.Duration.ofNanos;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Warning;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.SettingValue;
import dev.benchbook.postgres.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Internal. Has a load's backends map the shared buffers in use, which they would otherwise do bit by bit while they are measured. */
public final class Premapping {
    private final PostgresSystem system;
    private final Cluster cluster;

    /** What a session loads it as; empty if there is none for these builds, and absent until a load asks. */
    private @Nullable String library;

    private Readings report = Readings.NONE;

    Premapping(PostgresSystem system, Cluster cluster) {
        this.system = system;
        this.cluster = cluster;
    }

    private Optional<String> library() {
        if (library == null) {
            try {
                library = cluster.provide(system.premapLibrary(cluster.journal()), "premap");
            } catch (BenchbookException e) {
                library = "";
                report = new Readings.Builder("workload")
                        .warn(
                                Warning.NOT_PREMAPPED,
                                "New backends take their first page faults while they are measured, as they cannot map the buffers beforehand. "
                                        + e.getMessage())
                        .build();
            }
        }
        return Optional.of(library).filter(name -> !name.isEmpty());
    }

    /** The SQL that has a session's backend do it. It gives one row. */
    public Optional<String> statements() {
        return library().map(name -> "LOAD '" + name + "'; SELECT 1;");
    }

    /** The variables that make libpq's sessions do it as they connect, and load any libraries that they would anyway. */
    public Map<String, String> variables() {
        String own = cluster.plainSession()
                .get("session_preload_libraries")
                .map(SettingValue::value)
                .orElse("");
        return library()
                .map(name -> own.isBlank() ? name : own + "," + name)
                .map(libraries -> Map.of(
                        "PGOPTIONS", "-c session_preload_libraries=" + libraries.replaceAll("[\\\\\\s]", "\\\\$0")))
                .orElse(Map.of());
    }

    /** What it takes one backend, as a new one shows. */
    public Duration time() {
        try (Connection connection = cluster.connect()) {
            Optional<String> statements = statements();
            long began = System.nanoTime();
            statements.ifPresent(sql -> Sql.rows(connection, sql));
            return ofNanos(System.nanoTime() - began);
        } catch (SQLException e) {
            throw new BenchbookException("Could not connect to the server: " + e.getMessage(), e);
        }
    }

    boolean wasUsed() {
        return StringUtils.isNotEmpty(library);
    }

    /** Why it could not be done, if a load asked for it. */
    Readings report() {
        return report;
    }
}
