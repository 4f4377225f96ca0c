package dev.benchbook.load.recovery;

import dev.benchbook.failure.Require;
import dev.benchbook.host.Directories;
import dev.benchbook.host.Journal;
import dev.benchbook.load.pgbench.PgbenchCommand;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Sql;
import dev.benchbook.process.Command;
import dev.benchbook.system.postgres.PostgresBuild;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;

/**
 * Internal. The files of a server that has crashed: its data as of a checkpoint, and the log of all that came after. They last for the run.
 *
 * @param origin the cluster that they were copied from
 * @param hash of the rows that a recovery must come to
 */
public record Recording(Path image, Cluster origin, String hash) {
    /** Nothing but the load writes, no checkpoint shortens the log, and each commit is in its files. */
    private static final Map<String, String> SETTINGS = Map.of(
            "autovacuum",
            "off",
            "checkpoint_timeout",
            "1d",
            "max_wal_size",
            "1TB",
            "wal_keep_size",
            "1TB",
            "fsync",
            "off",
            "synchronous_commit",
            "on");

    /** Variants with equal keys would write the same log. */
    public record Key(Path programs, Transactions load, Map<String, String> settings) {}

    static Recording of(Transactions load, PostgresBuild build, Journal journal) {
        Path image = journal.scratch(Directories.scratch()).path().resolve("data");
        try (Cluster cluster = build.startPlain(journal, SETTINGS);
                Connection connection = cluster.connect()) {
            Sql.rows(connection, "CHECKPOINT");
            cluster.run(Command.of("cp", "-a", "--reflink=auto", cluster.data(), image), "copy the data");
            long walBefore = position(connection);
            cluster.run(
                    new PgbenchCommand(load, cluster, build.clientProgram("pgbench"))
                            .with(1, 1)
                            .with("--transactions=" + load.pgbench().transactions()),
                    "run the load that is to be replayed");
            Require.that(
                    position(connection) - walBefore
                            >= load.pgbench().transactions() * load.client().count(),
                    "The load writes next to no log, so there is nothing to replay. Give one that writes, such as Pgbench.tpcb().");
            cluster.run(
                    Command.of("rm", "-r", image.resolve("pg_wal"), image.resolve("postmaster.pid")),
                    "remove the old log");
            cluster.run(
                    Command.of("cp", "-a", "--reflink=auto", cluster.data().resolve("pg_wal"), image), "copy the log");
            return new Recording(image, cluster, hashOfRows(connection));
        } catch (SQLException e) {
            throw new BenchbookException("Could not record the log: " + e.getMessage(), e);
        }
    }

    private static long position(Connection connection) {
        return Long.parseLong(Sql.rows(connection, "SELECT pg_current_wal_lsn() - '0/0'")
                .getFirst()
                .getFirst());
    }

    static String hashOfRows(Connection connection) {
        Sql.rows(connection, Sql.text("plain-output"));
        return Sql.rows(connection, Sql.text("table-hashes")).getFirst().getFirst();
    }
}
