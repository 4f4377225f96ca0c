package dev.benchbook.system.postgres;

import static java.util.Objects.requireNonNull;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Sql;
import dev.benchbook.process.Pid;
import dev.benchbook.process.Watchdog;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.postgresql.PGConnection;

/** Loads a server's data into shared buffers in steps. Page faults take most of the time, so each step uses several connections. */
final class Prewarmer implements AutoCloseable {
    private static final int BLOCKS_PER_CALL = 2048;
    private static final int MOST_CONNECTIONS = 8;

    /** A connection costs about as much as this many calls. */
    private static final int CALLS_PER_CONNECTION = 4;

    private final Connection own;
    private final List<Connection> helpers = new ArrayList<>();
    private final List<Pid> helperBackends = new ArrayList<>();
    private final Iterator<List<String>> calls;

    private Prewarmer(Connection own, Iterator<List<String>> calls) {
        this.own = own;
        this.calls = calls;
    }

    /** {@code room} is the number of further connections that the server surely accepts, and has CPUs for. */
    static Prewarmer connect(Cluster cluster, Connection own, int room) {
        List<List<String>> plan = Sql.rows(own, Sql.text("prewarm-plan"), BLOCKS_PER_CALL, BLOCKS_PER_CALL);
        Prewarmer prewarmer = new Prewarmer(own, plan.iterator());
        prewarmer.addHelpers(
                cluster, Math.min(room, Math.min(MOST_CONNECTIONS, plan.size() / CALLS_PER_CONNECTION) - 1));
        return prewarmer;
    }

    private void addHelpers(Cluster cluster, int count) {

        try {
            while (helpers.size() < count) {
                helpers.add(cluster.connect());
                Pid.of(helpers.getLast().unwrap(PGConnection.class).getBackendPID())
                        .ifPresent(helperBackends::add);
            }
        } catch (SQLException e) {
            helpers.forEach(Sql::abort);
            throw new BenchbookException("Could not connect to the server: " + e.getMessage(), e);
        }
    }

    /** Returns whether there is more to load. If not, the further connections are gone. */
    boolean next() {
        Map<Connection, List<String>> step = new HashMap<>();
        Stream.concat(Stream.of(own), helpers.stream())
                .filter(_ -> calls.hasNext())
                .forEach(connection -> step.put(connection, calls.next()));
        Sql.inParallel(
                step.keySet(),
                connection -> Sql.rows(
                        connection,
                        Sql.text("prewarm"),
                        requireNonNull(step.get(connection)).toArray()));
        if (!calls.hasNext()) {
            close();
            Pid.awaitGone(helperBackends, Watchdog.STEP);
        }
        return calls.hasNext();
    }

    @Override
    public void close() {
        helpers.forEach(Sql::abort);
    }
}
