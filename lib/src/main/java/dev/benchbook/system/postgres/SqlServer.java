package dev.benchbook.system.postgres;

import dev.benchbook.postgres.Cluster;
import dev.benchbook.system.RunningServer;
import java.sql.Connection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Internal. A running PostgreSQL server, for those who speak SQL to it. */
public interface SqlServer extends RunningServer {
    PostgresBuild build();

    Cluster cluster();

    /** For Benchbook's own queries. Its backend is never frozen, but may wait for one that is. */
    Connection connection();

    /** The settings that the experiment and the treatments ask for. */
    Map<String, String> askedSettings();

    /** Why its sessions must not be frozen in the middle of their work, given the settings that they set themselves. */
    Optional<String> againstFreezing(Set<String> setBySessions);

    Premapping premapping();

    /** How many sessions of this application have finished connecting. */
    int sessionsOf(String application);

    /** Stops the server cleanly and starts it again, with empty shared buffers. It has no probe yet, and has not been frozen. */
    void restart();
}
