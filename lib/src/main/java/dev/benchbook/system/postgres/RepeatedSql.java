package dev.benchbook.system.postgres;

import dev.benchbook.model.run.Readings;
import dev.benchbook.model.workload.Transport;
import dev.benchbook.system.Companion;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;
import org.postgresql.core.NativeQuery;
import org.postgresql.core.Parser;

/** Internal. SQL that one session runs again and again, each statement by itself as psql would. A {@code period} of zero leaves no pause. */
public record RepeatedSql(String sql, Duration period) implements CompanionPlan, BusySessions.Work {
    @Override
    public Optional<String> againstSlices() {
        return Optional.of("the statement beside the load goes by the wall clock");
    }

    @Override
    public Companion start(SqlServer server, long seed) {
        Sessions sessions = Sessions.open(
                server,
                1,
                () -> server.cluster().endpoint(Transport.UNIX).connect(Map.of("preferQueryMode", "simple")));
        sessions.connections().forEach(server.cluster().plainSession()::applyTo);
        return new BusySessions("the statement", sessions, this, seed);
    }

    @Override
    public BusySessions.Operation prepare(Connection connection, int session, RandomGenerator random)
            throws SQLException {
        List<NativeQuery> parts = Parser.parseJdbcSql(sql, true, false, true, false, false);
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        return () -> {
            for (NativeQuery part : parts) {
                statement.execute(part.nativeSql);
            }
        };
    }

    @Override
    public long gap(RandomGenerator random) {
        return period.toNanos();
    }

    @Override
    public boolean isLoad() {
        return false;
    }

    @Override
    public Readings readings(Overlap overlap) {
        return new Readings.Builder("meanwhile")
                .cost("meanwhile_time", "seconds", overlap.meanSeconds())
                .gain("meanwhile_runs", "runs", overlap.count())
                .cost("meanwhile_share", "% of the time", 100 * overlap.busySeconds() / overlap.seconds())
                .series("meanwhile", "% of the time", 0, overlap.percentBySecond())
                .build();
    }
}
