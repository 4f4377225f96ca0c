package dev.benchbook.treatment;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.failure.Require;
import dev.benchbook.load.jdbc.SecondLoad;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Definition;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.workload.DataSpec;
import dev.benchbook.model.workload.QuerySpec;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.model.workload.WorkloadCall;
import dev.benchbook.model.workload.WorkloadSpec;
import dev.benchbook.postgres.SqlText;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.postgres.IdleSessions;
import dev.benchbook.system.postgres.PostgresOptions;
import dev.benchbook.system.postgres.RepeatedSql;
import dev.benchbook.text.Call;
import dev.benchbook.text.Units;
import dev.benchbook.workload.Jdbc;
import java.time.Duration;
import java.util.Optional;

/** Work that goes on beside the load, on a PostgreSQL server. A trial counts only if the server shows that it did. */
public final class Meanwhile extends Treatment {
    private Meanwhile(TreatmentSpec spec) {
        super(spec);
    }

    /**
     * SQL that a session runs again and again, from the start of the warm-up, such as {@code "VACUUM pgbench_accounts"}. Its metrics are
     * {@code meanwhile_time}, {@code meanwhile_runs} and {@code meanwhile_share}.
     */
    public static Meanwhile sql(String sql) {
        Require.that(
                !SqlText.bare(sql).replace(';', ' ').isBlank(),
                "The SQL is empty. Give a statement, such as Meanwhile.sql(\"VACUUM\").");
        Require.that(
                !SqlText.bare(sql).contains("\\"),
                "Commands with a backslash belong to psql and pgbench. Write SQL, or use Meanwhile.load(Jdbc.script(...)).");
        return new Meanwhile(new Statement(sql, Duration.ZERO));
    }

    /** For {@link #sql}: the time from one start to the next. If it takes longer, it runs without a pause. */
    public Meanwhile every(Duration period) {
        Require.that(period.isPositive(), "The period must be more than zero.");
        if (spec() instanceof Statement statement) {
            return new Meanwhile(new Statement(statement.sql(), period));
        }
        throw new BenchbookException("every(...) follows Meanwhile.sql(...). For a load, use its rate(...).");
    }

    /** So many sessions that have connected and do nothing. */
    public static Treatment idleConnections(int count) {
        Require.atLeast(1, count, "The number of idle connections");
        return new Treatment(new Idle(count, false));
    }

    /** A transaction that keeps its snapshot from before the warm-up, so that no dead row can be removed. Its metric is {@code snapshot_age}. */
    public static Treatment oldSnapshot() {
        return new Treatment(new Idle(1, true));
    }

    /** A second load on the data of the first, whose scale it needs. Its metrics are {@code second_tps} and {@code second_latency}. */
    public static Treatment load(Jdbc load) {
        if (load.spec() instanceof Transactions spec && spec.data().setups().isEmpty()) {
            return new Treatment(new Second(spec));
        }
        throw new BenchbookException("A second load runs on the data of the first. Give that one the setup(...).");
    }

    private interface OnPostgres extends TreatmentKind {
        @Override
        default Optional<Capabilities.Need> needs() {
            return Optional.of(PostgresOptions.NEED);
        }
    }

    @JsonTypeName("MeanwhileSql")
    record Statement(String sql, Duration period) implements OnPostgres {
        @Override
        public String call() {
            return Call.of("Meanwhile.sql", sql)
                    .thenIf(!period.isZero(), "every", period)
                    .toString();
        }

        @Override
        public String subject() {
            return "the SQL beside the load";
        }

        @Override
        public int sessions() {
            return 1;
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            return PostgresOptions.withCompanion(plan, new RepeatedSql(sql, period));
        }

        @Override
        public void check(Definition definition, WorkloadSpec workload) {
            Require.that(
                    workload.fixedWork()
                            || period.compareTo(definition.schedule().measure()) <= 0,
                    "The statement runs every " + Units.time(period) + ", and a trial measures for only "
                            + Units.time(definition.schedule().measure())
                            + ". Say measure(...) with a multiple of the period.");
        }
    }

    @JsonTypeName("MeanwhileIdle")
    record Idle(int count, boolean snapshot) implements OnPostgres {
        @Override
        public String call() {
            return snapshot ? "Meanwhile.oldSnapshot()" : "Meanwhile.idleConnections(" + count + ")";
        }

        @Override
        public String subject() {
            return snapshot ? "the old snapshot" : "the idle connections";
        }

        @Override
        public int sessions() {
            return count;
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            return PostgresOptions.withCompanion(plan, new IdleSessions(count, snapshot));
        }
    }

    @JsonTypeName("MeanwhileLoad")
    record Second(Transactions load) implements OnPostgres {
        @Override
        public String call() {
            return TreatmentSpec.call("Meanwhile.load", WorkloadCall.of(load));
        }

        @Override
        public String subject() {
            return "the second load";
        }

        @Override
        public int sessions() {
            return load.client().count();
        }

        @Override
        public LaunchPlan addTo(LaunchPlan plan) {
            return PostgresOptions.withCompanion(plan, new SecondLoad(load));
        }

        @Override
        public void check(Definition definition, WorkloadSpec workload) {
            boolean usesScale =
                    load.isTpcc() || load.scripts().stream().anyMatch(script -> DataSpec.uses(script.text(), "scale"));
            int scale = workload instanceof Transactions first
                    ? first.data().scale()
                    : workload instanceof QuerySpec queries
                            ? queries.data().scale()
                            : load.data().scale();
            Require.that(
                    !usesScale || scale == load.data().scale(),
                    "The second load has the scale " + load.data().scale() + ", and the data " + scale
                            + ". Give it scale(" + scale + ").");
        }
    }
}
