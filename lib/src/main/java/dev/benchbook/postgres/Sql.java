package dev.benchbook.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.Resources;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/** Internal. Loads the library's SQL from resource files, and runs queries. */
public final class Sql {
    private Sql() {}

    /** The file {@code name.sql} of this package. */
    public static String text(String name) {
        return Resources.text(Sql.class, name + ".sql");
    }

    /** The rows of a query as strings, with "" for NULL. */
    public static List<List<String>> rows(Connection connection, String query, Object... parameters) {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            List<List<String>> rows = new ArrayList<>();
            if (!statement.execute()) {
                return rows;
            }
            try (ResultSet result = statement.getResultSet()) {
                while (result.next()) {
                    List<String> row = new ArrayList<>();
                    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                        row.add(requireNonNullElse(result.getString(i), ""));
                    }
                    rows.add(row);
                }
            }
            return rows;
        } catch (SQLException e) {
            throw new BenchbookException("The server could not answer: " + e.getMessage(), e);
        }
    }

    /** A map from a query's first column to its second. */
    public static Map<String, String> pairs(Connection connection, String query) {
        Map<String, String> pairs = new TreeMap<>();
        rows(connection, query).forEach(row -> pairs.put(row.get(0), row.get(1)));
        return pairs;
    }

    /** Uses the connections at the same time, and waits for all. If any use fails, it throws one of the failures. A virtual
     * thread would leave each socket non-blocking for good, which costs a load two more system calls for each answer.
     */
    public static void inParallel(Collection<Connection> connections, Consumer<Connection> use) {
        try {
            CompletableFuture.allOf(connections.stream()
                            .map(connection -> CompletableFuture.runAsync(
                                    () -> use.accept(connection),
                                    Thread.ofPlatform().daemon()::start))
                            .toArray(CompletableFuture<?>[]::new))
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof BenchbookException cause ? cause : e;
        }
    }

    /** Drops a connection without waiting for its server. Any thread may do this. */
    public static void abort(Connection connection) {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException e) {
            // It is gone already.
        }
    }
}
