package dev.benchbook.system.postgres;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.postgres.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.commons.lang3.math.NumberUtils;

/** Internal. A companion's connections. They have a name of their own, by which Benchbook's queries tell them from the load's. */
public final class Sessions implements AutoCloseable {
    private final SqlServer server;
    private final List<Connection> connections = new ArrayList<>();
    private final List<Long> backends = new ArrayList<>();

    public interface Opener {
        Connection open() throws SQLException;
    }

    /** What the server says of them. {@code snapshotAge} is in transactions, and NaN if none holds a snapshot between statements. */
    record Seen(int present, int idle, double snapshotAge) {}

    private Sessions(SqlServer server) {
        this.server = server;
    }

    public static Sessions open(SqlServer server, int count, Opener opener) {
        Sessions sessions = new Sessions(server);
        try {
            while (sessions.connections.size() < count) {
                Connection connection = opener.open();
                sessions.connections.add(connection);
                sessions.backends.add(Long.valueOf(Sql.rows(connection, Sql.text("become-companion"))
                        .getFirst()
                        .getFirst()));
            }
            return sessions;
        } catch (SQLException e) {
            sessions.close();
            throw new BenchbookException("A session beside the load could not connect: " + e.getMessage(), e);
        }
    }

    public List<Connection> connections() {
        return Collections.unmodifiableList(connections);
    }

    List<Long> backends() {
        return backends;
    }

    Seen seen() {
        List<String> row = Sql.rows(server.connection(), Sql.text("companion-sessions"), (Object)
                        backends.stream().mapToInt(Long::intValue).toArray())
                .getFirst();
        return new Seen(
                Integer.parseInt(row.get(0)),
                Integer.parseInt(row.get(1)),
                NumberUtils.toDouble(row.get(2), Double.NaN));
    }

    @Override
    public void close() {
        connections.forEach(Sql::abort);
    }
}
