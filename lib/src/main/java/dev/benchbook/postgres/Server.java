package dev.benchbook.postgres;

import static java.util.Objects.requireNonNull;

import dev.benchbook.display.TableBuilder;
import dev.benchbook.host.Directories;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Require;
import dev.benchbook.model.ServerSpec;
import dev.benchbook.model.Transport;
import dev.benchbook.process.Affinity;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import tech.tablesaw.api.BooleanColumn;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.IntColumn;
import tech.tablesaw.api.LongColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.columns.Column;

/** A running throw-away server, for use from a cell. */
public final class Server implements AutoCloseable {
    private final Cluster cluster;
    private boolean closed;

    private Server(Cluster cluster) {
        this.cluster = cluster;
    }

    static Server start(ServerSpec spec, Dataset dataset) {
        Installation installation = Installation.at(spec.binaries());
        Configuration.checkNames(installation, spec.settings());
        Journal journal = Journal.open();
        try {
            Cluster cluster = new Cluster(journal, installation, Directories.scratch());
            cluster.restore(new Snapshots(journal).of(installation, spec.initdb(), spec.settings(), dataset, () -> {}));
            cluster.start(spec.settings(), Affinity.ANYWHERE);
            return new Server(cluster);
        } catch (RuntimeException | Error e) {
            journal.close();
            throw e;
        }
    }

    /** Whether it has neither been stopped nor died. */
    public boolean isRunning() {
        return !closed && cluster.postmaster().alive();
    }

    /** A new JDBC connection as the superuser. */
    public Connection connect() throws SQLException {
        Require.that(!closed, "This server has been stopped. Start another.");
        return cluster.endpoint(Transport.TCP).connect(Map.of());
    }

    /**
     * Runs SQL on a new connection, and returns the last result set as a table. Column types follow the server's:
     * integer, floating point, boolean, and text for the rest. An interrupt cancels the query.
     */
    public Table query(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            FutureTask<Table> query = new FutureTask<>(() -> lastRows(statement, statement.execute(sql)));
            Thread.ofPlatform().daemon().start(query);
            try {
                return query.get();
            } catch (InterruptedException e) {
                statement.cancel();
                Thread.currentThread().interrupt();
                throw new BenchbookException("The query was cancelled.", e);
            }
        } catch (SQLException | ExecutionException e) {
            throw new BenchbookException(
                    String.valueOf((e instanceof ExecutionException ? requireNonNull(e.getCause()) : e).getMessage()),
                    e);
        }
    }

    private static Table lastRows(Statement statement, boolean firstHasRows) throws SQLException {
        Table last = Table.create("");
        for (boolean hasRows = firstHasRows;
                hasRows || statement.getUpdateCount() >= 0;
                hasRows = statement.getMoreResults()) {
            if (hasRows) {
                last = table(statement.getResultSet());
            }
        }
        return last;
    }

    private static Table table(ResultSet result) throws SQLException {
        Table table = Table.create("");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
            String name = TableBuilder.freeName(table, result.getMetaData().getColumnLabel(i));
            table.addColumns(
                    switch (result.getMetaData().getColumnTypeName(i)) {
                        case "int2", "int4", "serial", "smallserial" -> IntColumn.create(name);
                        case "int8", "oid", "bigserial" -> LongColumn.create(name);
                        case "float4", "float8", "numeric" -> DoubleColumn.create(name);
                        case "bool" -> BooleanColumn.create(name);
                        default -> StringColumn.create(name);
                    });
        }
        while (result.next()) {
            for (int i = 1; i <= table.columnCount(); i++) {
                String text = result.getString(i);
                switch (table.column(i - 1)) {
                    case Column<?> any when text == null -> any.appendMissing();
                    case IntColumn column -> column.append(result.getInt(i));
                    case LongColumn column -> column.append(result.getLong(i));
                    case DoubleColumn column -> column.append(result.getDouble(i));
                    case BooleanColumn column -> column.append(result.getBoolean(i));
                    case Column<?> other -> ((StringColumn) other).append(text);
                }
            }
        }
        return table;
    }

    /** Stops the server and removes its data. The same as {@link #close}. */
    public void stop() {
        close();
    }

    /** Stops the server and removes its data. */
    @Override
    public void close() {
        closed = true;
        cluster.journal().close();
    }

    @Override
    public String toString() {
        return cluster.installation().build().version() + (closed ? ", stopped" : " on port " + cluster.port());
    }
}
