package dev.benchbook.postgres;

import static java.util.Objects.requireNonNull;

import dev.benchbook.model.workload.Transport;
import dev.benchbook.process.Command;
import dev.benchbook.process.Watchdog;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Properties;

/** Internal. Where clients reach a running server by one transport, and how they log in. */
public final class Endpoint {
    private final Transport transport;
    private final Path socketDirectory;
    private final int port;
    private final String password;

    Endpoint(Transport transport, Path socketDirectory, int port, String password) {
        this.transport = transport;
        this.socketDirectory = socketDirectory;
        this.port = port;
        this.password = password;
    }

    /** Connects with additional JDBC driver properties. Statements have no timeout unless those set one. */
    public Connection connect(Map<String, String> more) throws SQLException {
        Properties properties = new Properties();
        // A socket that ever had a timeout costs two more system calls for each answer from then on.
        properties.putAll(Map.of(
                "user",
                Cluster.USER,
                "password",
                password,
                "sslmode",
                "disable",
                "gssEncMode",
                "disable",
                "connectTimeout",
                "0",
                "loginTimeout",
                Long.toString(Watchdog.STEP.toSeconds())));
        if (transport == Transport.UNIX) {
            properties.put("socketFactory", UnixSocketFactory.class.getName());
            properties.put(
                    "socketFactoryArg",
                    socketDirectory.resolve(".s.PGSQL." + port).toString());
        }
        properties.putAll(more);
        return requireNonNull(new org.postgresql.Driver()
                .connect("jdbc:postgresql://127.0.0.1:" + port + "/" + Cluster.DATABASE, properties));
    }

    /** One of PostgreSQL's client programs, set to connect here. */
    Command client(Path program) {
        return Command.of(program).environment(environment());
    }

    /** The variables that make libpq connect here. */
    public Map<String, String> environment() {
        return Map.of(
                "PGHOST",
                transport == Transport.UNIX ? socketDirectory.toString() : "127.0.0.1",
                "PGPORT",
                Integer.toString(port),
                "PGUSER",
                Cluster.USER,
                "PGDATABASE",
                Cluster.DATABASE,
                "PGPASSWORD",
                password,
                "PGSSLMODE",
                "disable",
                "PGGSSENCMODE",
                "disable",
                "PGCLIENTENCODING",
                "UTF8");
    }
}
