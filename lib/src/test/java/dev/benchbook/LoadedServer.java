package dev.benchbook;

import static java.util.stream.Collectors.joining;

import dev.benchbook.host.Directories;
import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.model.LoadTotals;
import dev.benchbook.model.Readings;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Transactions;
import dev.benchbook.model.WorkloadSpec;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Installation;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.postgres.Snapshots;
import dev.benchbook.postgres.Sql;
import dev.benchbook.process.Affinity;
import dev.benchbook.treatment.LaunchPlan;
import dev.benchbook.treatment.Treatment;
import dev.benchbook.workload.Workload;
import dev.benchbook.workload.WorkloadRequirements;
import dev.benchbook.workload.jdbc.JdbcDriver;
import dev.benchbook.workload.sql.Target;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A running cluster with a workload's data, to look into before and after a load. */
public final class LoadedServer implements Target, AutoCloseable {
    private final Journal journal = Journal.open();
    private final WorkloadSpec spec;
    private final Cluster cluster;
    private Readings readings;

    public LoadedServer(Postgres postgres, Workload workload, Treatment... treatments) {
        spec = workload.spec();
        try {
            Installation installation = Installation.at(postgres.spec().binaries());
            cluster = new Cluster(journal, installation, Directories.scratch());
            cluster.restore(new Snapshots(journal)
                    .of(installation, List.of(), Map.of(), WorkloadRequirements.dataset(spec), () -> {}));
            cluster.start(
                    new LaunchPlan(
                                    Host.LOCAL,
                                    postgres.spec(),
                                    Stream.of(treatments).map(Treatment::spec).toList(),
                                    spec)
                            .settings(),
                    Affinity.ANYWHERE);
        } catch (RuntimeException e) {
            journal.close();
            throw e;
        }
    }

    public Readings drive(Duration time) throws Exception {
        return drive(time, null);
    }

    /** In slices of this length, whether or not they suit the load. */
    public Readings drive(Duration time, Duration slice) throws Exception {
        JdbcDriver.run(List.of(this), Schedule.of(Duration.ZERO, time, 1), slice, false, new SplittableRandom(1));
        return readings;
    }

    public String ask(String query) throws SQLException {
        try (Connection connection = cluster.connect()) {
            return Sql.rows(connection, query).stream()
                    .map(row -> String.join("|", row))
                    .collect(joining("\n"));
        }
    }

    @Override
    public Transactions workload() {
        return WorkloadRequirements.transactions(spec);
    }

    @Override
    public Cluster cluster() {
        return cluster;
    }

    @Override
    public void measured(Readings seen, LoadTotals totals) {
        readings = seen;
    }

    @Override
    public void failed(String reason) {
        throw new AssertionError(reason);
    }

    @Override
    public void close() {
        journal.close();
    }
}
