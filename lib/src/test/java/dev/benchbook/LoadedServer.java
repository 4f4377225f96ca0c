package dev.benchbook;

import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;

import dev.benchbook.engine.Matching;
import dev.benchbook.engine.slice.Clock;
import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.host.Host;
import dev.benchbook.host.Journal;
import dev.benchbook.load.Load;
import dev.benchbook.load.LoadContext;
import dev.benchbook.load.WorkloadDriver;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Variant;
import dev.benchbook.model.run.Readings;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Postgres;
import dev.benchbook.postgres.Sql;
import dev.benchbook.system.Instance;
import dev.benchbook.system.Preparation;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.system.postgres.SqlServer;
import dev.benchbook.system.registry.Systems;
import dev.benchbook.treatment.Treatment;
import dev.benchbook.workload.Drivers;
import dev.benchbook.workload.Workload;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A running server with a workload's data, to look into before and after a load. */
public final class LoadedServer implements AutoCloseable {
    private final Journal journal = Journal.open();
    private final WorkloadDriver driver;
    private final Definition definition;
    private final Instance server;

    public LoadedServer(Postgres postgres, Workload workload, Treatment... treatments) {
        try {
            driver = new Drivers().of(workload.spec());
            Variant variant = new Variant(
                    "A",
                    null,
                    List.of(),
                    Stream.of(treatments).map(Treatment::spec).toList(),
                    workload.spec());
            definition = new Definition(
                    "loaded",
                    postgres.spec(),
                    List.of(variant),
                    Schedule.of(Duration.ZERO, ofSeconds(1), 1),
                    0,
                    List.of());
            Matching matching = Matching.of(postgres.spec(), variant, new Systems(), driver);
            SystemUnderTest system = matching.resolve(matching.plan(Host.LOCAL), definition);
            system.prepare(new Preparation(journal, Instant.now(), false, _ -> {}, _ -> {}));
            server = system.restore(journal, 1);
            server.start();
        } catch (RuntimeException e) {
            journal.close();
            throw e;
        }
    }

    public Readings drive(Duration time) throws InterruptedException {
        return drive(time, null);
    }

    /** In slices of this length, whether or not they suit the load. */
    public Readings drive(Duration time, Duration slice) throws InterruptedException {
        VariantClock clock = new VariantClock(Clock.SYSTEM);
        try (Load load = driver.attach(
                server.capabilities(),
                new LoadContext(
                        definition,
                        Host.LOCAL,
                        journal,
                        Schedule.of(Duration.ZERO, time, 1),
                        clock,
                        1,
                        false,
                        false))) {
            for (boolean more = true; more; ) {
                more = load.connectNext();
            }
            clock.start();
            long length = (slice == null ? time : slice).toNanos();
            for (long start = 0; start < time.toNanos(); start += length) {
                load.start(new Window(start, length, slice != null));
                for (boolean ended = false; !ended; ) {
                    ended = load.await(Window.SECOND / 4);
                }
            }
            load.endPhase();
            return load.outcome(clock.nanoTime() / 1e9).readings();
        }
    }

    public String ask(String query) throws SQLException {
        try (Connection connection = cluster().connect()) {
            return Sql.rows(connection, query).stream()
                    .map(row -> String.join("|", row))
                    .collect(joining("\n"));
        }
    }

    public SqlServer sql() {
        return server.capabilities().get(SqlServer.class);
    }

    public Cluster cluster() {
        return sql().cluster();
    }

    @Override
    public void close() {
        try {
            server.stop(false);
        } finally {
            journal.close();
        }
    }
}
