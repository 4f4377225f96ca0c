package dev.benchbook.system.postgres;

import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Moment;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.workload.Transport;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Sql;
import dev.benchbook.system.Companion;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Internal. Sessions that do nothing, with or without an open snapshot. They need no freezing. */
public record IdleSessions(int count, boolean snapshot) implements CompanionPlan {
    @Override
    public Optional<String> againstSlices() {
        return Optional.empty();
    }

    @Override
    public Companion start(SqlServer server, long seed) {
        Sessions sessions = Sessions.open(
                server,
                count,
                () -> server.cluster().endpoint(Transport.UNIX).connect(Map.of("options", Cluster.UNHINDERED)));
        if (snapshot) {
            sessions.connections().forEach(connection -> {
                Sql.rows(connection, "BEGIN ISOLATION LEVEL REPEATABLE READ");
                Sql.rows(connection, "SELECT 1");
            });
        }
        return new Running(sessions, snapshot);
    }

    private record Running(Sessions sessions, boolean snapshot) implements Companion {
        @Override
        public List<Long> processes() {
            return sessions.backends();
        }

        @Override
        public List<Evidence> evidence(Moment moment) {
            Sessions.Seen seen = sessions.seen();
            int count = sessions.backends().size();
            return List.of(
                    snapshot
                            ? Evidence.of(
                                    "old snapshot",
                                    "held",
                                    seen.snapshotAge() >= 0 ? "held" : "that no session holds it",
                                    seen.snapshotAge() >= 0)
                            : Evidence.of(
                                    "idle connections",
                                    Integer.toString(count),
                                    Integer.toString(seen.idle()),
                                    seen.idle() == count));
        }

        @Override
        public Readings readings() {
            return new Readings.Builder("meanwhile")
                    .cost("snapshot_age", "transactions", sessions.seen().snapshotAge())
                    .build();
        }

        @Override
        public void close() {
            sessions.close();
        }
    }
}
