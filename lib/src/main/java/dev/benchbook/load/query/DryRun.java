package dev.benchbook.load.query;

import dev.benchbook.engine.slice.Clock;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.engine.slice.Writes;
import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.workload.QuerySpec;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.ServerCopies;
import dev.benchbook.postgres.Sql;
import dev.benchbook.system.postgres.BackendView;
import dev.benchbook.system.postgres.PostgresBuild;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * What running a query on a throw-away copy of its data has shown. One that changes its data is repeated within a trial only if its
 * {@code before} was seen to bring back the same state. Otherwise later executions would time something else, such as a VACUUM with
 * nothing left to do.
 *
 * @param nanos the time of an execution with its preparation
 */
record DryRun(boolean repeatable, boolean writes, long nanos) {
    static final DryRun ONCE = new DryRun(false, false, Window.SECOND);

    private static final double MOST_GROWTH = 1.02;

    /** The catalog's own changes differ from one execution to the next by about this many WAL records. */
    private static final int FEW_RECORDS = 50;

    /** {@code answer} covers the command tags, with their row counts, of the preparation too. */
    private record Pass(long nanos, PrintedRows answer, Writes writes, long databaseBytes) {
        boolean repeats(Pass first) {
            return answer.hash().equals(first.answer.hash())
                    && Math.abs(writes.records() - first.writes.records()) <= FEW_RECORDS + first.writes.records() / 4
                    && databaseBytes <= MOST_GROWTH * first.databaseBytes;
        }
    }

    /** Throws {@link Unavailable} if the query fails. */
    static DryRun of(QuerySpec spec, PostgresBuild build, Schedule schedule, Journal journal) {
        QueryScripts scripts = new QueryScripts(spec);
        try (Cluster cluster = build.startPlain(journal, Map.of());
                Connection connection = cluster.connect();
                QuerySession session =
                        QuerySession.start(spec, build, cluster, List.of(), schedule.transactionLimit())) {
            new ServerCopies(cluster, scripts.before() + ";" + scripts.query()).provide();
            session.send("\\set QUIET off");
            Pass first;
            try {
                first = pass(session, connection);
            } catch (BenchbookException e) {
                throw new Unavailable(String.valueOf(e.getMessage()));
            }
            boolean writes = first.writes().any();
            boolean repeatable = scripts.before().isEmpty()
                    ? !writes
                    : first.nanos() < schedule.measure().toNanos() && repeats(first, session, connection);
            return new DryRun(repeatable, writes, first.nanos());
        } catch (SQLException e) {
            throw new BenchbookException("Could not connect to the server: " + e.getMessage(), e);
        }
    }

    private static boolean repeats(Pass first, QuerySession session, Connection connection) {
        try {
            Pass second = pass(session, connection);
            return !first.writes().any() || second.repeats(first);
        } catch (BenchbookException e) {
            return false;
        }
    }

    private static Pass pass(QuerySession session, Connection connection) {
        Writes start = BackendView.writesSince(Writes.NONE, connection);
        session.beginOutput();
        long began = System.nanoTime();
        session.before(Clock.SYSTEM);
        QuerySession.Execution execution = session.execute(Clock.SYSTEM);
        long nanos = System.nanoTime() - began;
        PrintedRows answer = session.answer(execution);
        // A transaction that it leaves open has written too.
        boolean open = session.printed("SELECT pg_current_xact_id_if_assigned() IS NOT NULL;")
                .equals("t");
        session.send(Sql.text("flush-statistics") + ";");
        Writes writes = BackendView.writesSince(start, connection);
        return new Pass(
                nanos,
                answer,
                new Writes(writes.transactions() + (open ? 1 : 0), writes.bytes(), writes.records()),
                Long.parseLong(Sql.rows(connection, "SELECT pg_database_size(current_database())")
                        .getFirst()
                        .getFirst()));
    }
}
