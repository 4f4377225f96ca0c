package dev.benchbook.postgres;

import static java.util.Objects.requireNonNull;

import dev.benchbook.failure.Require;
import dev.benchbook.host.Directories;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.Transport;
import dev.benchbook.process.Affinity;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import tech.tablesaw.api.Table;

/** A running throw-away server, for use from a cell. */
public final class Server implements AutoCloseable {
    private final Cluster cluster;
    private boolean closed;

    private Server(Cluster cluster) {
        this.cluster = cluster;
    }

    static Server start(PostgresSpec spec, Dataset dataset) {
        Installation installation = Installation.at(spec.binaries());
        Configuration.checkNames(installation, spec.withoutCustom(spec.settings()));
        Journal journal = Journal.open();
        try {
            Cluster cluster = Cluster.create(journal, installation, Directories.scratch());
            cluster.restore(
                    Snapshots.inHome(journal).of(installation, spec.initdb(), spec.settings(), dataset, () -> {}));
            cluster.start(spec.settings(), Affinity.ANYWHERE);
            return new Server(cluster);
        } catch (RuntimeException | Error e) {
            journal.close();
            throw e;
        }
    }

    /** Internal. Whether it has neither been stopped nor died. */
    public boolean isRunning() {
        return !closed && cluster.postmaster().alive();
    }

    /** A new JDBC connection as the superuser. */
    public Connection connect() throws SQLException {
        return connect(Map.of());
    }

    Connection connect(Map<String, String> properties) throws SQLException {
        Require.that(!closed, "This server has been stopped. Start another.");
        return cluster.endpoint(Transport.TCP).connect(properties);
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
                last = SqlRows.of(statement.getResultSet()).tableWithTimesAsText();
            }
        }
        return last;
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
