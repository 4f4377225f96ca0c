package dev.benchbook.load.jdbc;

import dev.benchbook.engine.slice.Window;
import dev.benchbook.load.sql.TransactionRunner;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.system.Companion;
import dev.benchbook.system.postgres.BusySessions;
import dev.benchbook.system.postgres.CompanionPlan;
import dev.benchbook.system.postgres.Overlap;
import dev.benchbook.system.postgres.Sessions;
import dev.benchbook.system.postgres.SqlServer;
import dev.benchbook.text.Units;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.random.RandomGenerator;

/** Internal. Transactions that run beside the measured load, on that one's data. */
public record SecondLoad(Transactions spec) implements CompanionPlan, BusySessions.Work {
    @Override
    public Optional<String> againstSlices() {
        return Optional.of("the second load goes by the wall clock");
    }

    @Override
    public Companion start(SqlServer server, long seed) {
        return new BusySessions(
                "the second load",
                Sessions.open(server, spec.client().count(), () -> JdbcClient.connect(server.cluster(), spec)),
                this,
                ~seed);
    }

    @Override
    public BusySessions.Operation prepare(Connection connection, int session, RandomGenerator random)
            throws SQLException {
        TransactionRunner runner = JdbcClient.runner(connection, spec, session);
        return () -> runner.transact(random);
    }

    @Override
    public long gap(RandomGenerator random) {
        return spec.paced()
                ? 1
                        + (long) (random.nextExponential()
                                * spec.client().count()
                                / spec.client().rate()
                                * Window.SECOND)
                : 0;
    }

    @Override
    public boolean isLoad() {
        return true;
    }

    @Override
    public Readings readings(Overlap overlap) {
        return new Readings.Builder("meanwhile")
                .gain("second_tps", "transactions/s", overlap.count() / overlap.seconds())
                .cost("second_latency", "ms", 1e3 * overlap.meanSeconds())
                .series(
                        "second_load",
                        "% of the time",
                        0,
                        overlap.percentBySecond().stream()
                                .map(sum -> sum / spec.client().count())
                                .toList())
                .build();
    }

    /** One that falls behind is not the load that was asked for, and its latency is that of a growing queue. */
    @Override
    public Optional<Evidence> evidence(Overlap overlap) {
        double rate = overlap.count() / overlap.seconds();
        boolean missed = spec.client()
                .missesRate(rate, Math.max(overlap.count(), spec.client().rate() * overlap.seconds()));
        return Optional.of(Evidence.of(
                        "the second load's rate",
                        Units.figure(spec.client().rate()) + " a second",
                        Units.format("%.0f a second", rate)
                                + (missed ? ". Lower its rate, or give it more clients" : ""),
                        !missed))
                .filter(_ -> spec.paced());
    }
}
