package dev.benchbook.load.transactions;

import static java.time.Duration.ofMillis;

import dev.benchbook.failure.Require;
import dev.benchbook.load.Load;
import dev.benchbook.load.LoadContext;
import dev.benchbook.load.TrialCosts;
import dev.benchbook.load.WorkloadDriver;
import dev.benchbook.load.jdbc.ClientThreads;
import dev.benchbook.load.jdbc.JdbcLoad;
import dev.benchbook.load.pgbench.PgbenchLoad;
import dev.benchbook.load.script.Script;
import dev.benchbook.load.sql.SqlData;
import dev.benchbook.load.tpcc.TpccData;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.postgres.Configuration;
import dev.benchbook.postgres.Dataset;
import dev.benchbook.postgres.NamedFiles;
import dev.benchbook.probe.MachineProbe;
import dev.benchbook.probe.Probe;
import dev.benchbook.probe.ServerProbe;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.postgres.PostgresOptions;
import dev.benchbook.system.postgres.SqlServer;
import dev.benchbook.text.Units;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Internal. Runs transactions on PostgreSQL, by JDBC or by pgbench. */
public class TransactionsDriver implements WorkloadDriver {
    private static final Duration START = ofMillis(600);
    private static final Duration CONNECT = ofMillis(30);
    private static final double PREWARM_MILLIS_PER_MB = 1.6;
    private static final double MAP_MILLIS_PER_MB = 0.16;
    private static final long WAREHOUSE_BYTES = 110 * Units.MB;

    private final Transactions spec;
    private final ClientThreads threads;

    public TransactionsDriver(Transactions spec, ClientThreads threads) {
        this.spec = spec;
        this.threads = threads;
        if (byJdbc()) {
            spec.scripts()
                    .forEach(script -> Script.parse(
                                    script.text(), spec.parameters().keySet())
                            .checkFor(spec.client().protocol()));
        }
    }

    private boolean byJdbc() {
        return spec.driver() == Transactions.Driver.JDBC;
    }

    private SqlData data() {
        return new SqlData(spec.data(), spec.scripts().toString(), spec.parameters(), spec.tableOptions());
    }

    @Override
    public Dataset dataset() {
        int warehouses = spec.data().scale();
        return !spec.isTpcc()
                ? data().dataset()
                : new Dataset(
                                List.of("tpcc", Integer.toString(warehouses)),
                                Dataset.EMPTY.bytes() + WAREHOUSE_BYTES * warehouses,
                                true,
                                cluster -> TpccData.load(cluster, warehouses),
                                _ -> {})
                        .then(data().dataset());
    }

    @Override
    public List<Path> files() {
        return data().files();
    }

    /** Probes besides those that every load on a server has. */
    List<Probe> extraProbes(SqlServer server) {
        return List.of();
    }

    @Override
    public LaunchPlan addTo(LaunchPlan plan, Definition definition) {
        boolean unreadableDates = byJdbc()
                && PostgresOptions.in(plan)
                        .settings()
                        .getOrDefault("datestyle", "")
                        .matches("(?i).*(german|sql|postgres).*");
        boolean mayWrite = surelyWrites() || spec.scripts().stream().anyMatch(Transactions.Script::isCustom);
        return PostgresOptions.withDemand(
                unreadableDates
                        ? plan.withObstacle(
                                "The JDBC driver works only with a datestyle of ISO. Use a Pgbench workload.")
                        : plan,
                new PostgresOptions.Demand(dataset(), spec.client().count(), mayWrite, false));
    }

    @Override
    public void check(Capabilities options) {
        Require.that(
                options.has(PostgresOptions.class),
                "The workload needs a PostgreSQL server. Write Experiment.of(name, Postgres.find()).");
    }

    @Override
    public Load attach(Capabilities instance, LoadContext context) {
        SqlServer server = instance.get(SqlServer.class);
        List<Probe> probes = new ArrayList<>(List.of(
                new MachineProbe(context.host()), new ServerProbe(server, context.clock()::nanoTime, byJdbc())));
        probes.addAll(extraProbes(server));
        return byJdbc()
                ? new JdbcLoad(spec, server, context, probes, threads)
                : new PgbenchLoad(spec, server, context, probes);
    }

    @Override
    public List<String> inputs() {
        return spec.scripts().stream()
                .map(script -> NamedFiles.in(script.text()).files().fingerprint())
                .toList();
    }

    @Override
    public Optional<String> againstSlices(Schedule.Slices asked) {
        return Optional.of("pgbench keeps a fixed rate by its own clock, which freezing does not stop")
                .filter(_ -> !byJdbc() && spec.client().paced());
    }

    /**
     * A load that writes begins with full-page images, and gets the lengths of an experiment without a budget.
     */
    @Override
    public TrialCosts costs(Capabilities options) {
        long buffered = Math.min(
                dataset().bytes(),
                Configuration.estimateSharedMemory(options.find(PostgresOptions.class)
                        .map(PostgresOptions::settings)
                        .orElse(Map.of())));
        int clients = spec.client().count();
        double millisPerMegabyte = PREWARM_MILLIS_PER_MB + MAP_MILLIS_PER_MB * clients;
        Duration overhead =
                START.plus(CONNECT.multipliedBy(clients)).plusMillis((long) (millisPerMegabyte * buffered / Units.MB));

        return new TrialCosts(
                overhead,
                surelyWrites() ? Schedule.DEFAULT_WARMUP : TrialCosts.SMALL.warmup(),
                surelyWrites() ? Schedule.DEFAULT_MEASURE : TrialCosts.SMALL.measure());
    }

    @Override
    public boolean hasCompiledClient() {
        return byJdbc();
    }

    @Override
    public boolean surelyWrites() {
        return spec.isTpcc()
                || spec.scripts().stream()
                        .anyMatch(script ->
                                List.of(Scripts.SIMPLE_UPDATE, Scripts.TPCB).contains(script.name()));
    }
}
