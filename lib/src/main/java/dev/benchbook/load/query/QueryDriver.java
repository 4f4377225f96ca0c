package dev.benchbook.load.query;

import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;

import dev.benchbook.failure.Require;
import dev.benchbook.load.Load;
import dev.benchbook.load.LoadContext;
import dev.benchbook.load.Repeats;
import dev.benchbook.load.TrialCosts;
import dev.benchbook.load.WorkloadDriver;
import dev.benchbook.load.sql.SqlData;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.workload.PgbenchTables;
import dev.benchbook.model.workload.QuerySpec;
import dev.benchbook.postgres.Dataset;
import dev.benchbook.postgres.NamedFiles;
import dev.benchbook.postgres.SqlText;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.Preparation;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.system.postgres.PostgresBuild;
import dev.benchbook.system.postgres.PostgresOptions;
import dev.benchbook.system.postgres.SqlServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Internal. Runs one query of a suite. */
public final class QueryDriver implements WorkloadDriver {
    private static final TrialCosts COSTS = new TrialCosts(ofSeconds(1), ofSeconds(1), ofSeconds(2));

    private final QuerySpec spec;
    private final Repeats repeats = new Repeats();
    private final DryRuns dryRuns;
    private List<QuerySpec> peers = List.of();

    public QueryDriver(QuerySpec spec, DryRuns dryRuns) {
        this.dryRuns = dryRuns;
        this.spec = spec;
    }

    private String statements() {
        return spec.queries().stream()
                .map(query -> query.before() + "\n" + query.sql())
                .collect(joining("\n", spec.before() + "\n", ""));
    }

    private SqlData data() {
        return new SqlData(spec.data(), statements(), spec.parameters(), PgbenchTables.PLAIN);
    }

    @Override
    public Dataset dataset() {
        return data().dataset();
    }

    @Override
    public List<Path> files() {
        return Stream.concat(data().files().stream(), NamedFiles.in(statements()).relative().stream())
                .toList();
    }

    @Override
    public List<String> inputs() {
        return List.of(NamedFiles.in(statements()).files().fingerprint());
    }

    @Override
    public LaunchPlan addTo(LaunchPlan plan, Definition definition) {
        Require.that(
                !spec.cold() || PostgresOptions.in(plan).ramDrive() != PostgresOptions.RamDriveUse.ALL,
                "Data on a RAM drive cannot be cold. Leave out cold() or RamDrive.data().");
        peers = DryRuns.comparedWith(spec, definition);
        // Autovacuum would undo what before(...) has prepared, at a moment of its own choosing.
        LaunchPlan quiet =
                peers.stream().allMatch(peer -> new QueryScripts(peer).before().isEmpty())
                        ? plan
                        : PostgresOptions.withSettings(plan, settings -> settings.putIfAbsent("autovacuum", "off"));
        return PostgresOptions.withDemand(quiet, new PostgresOptions.Demand(dataset(), 1, true, spec.cold()));
    }

    @Override
    public void prepare(SystemUnderTest system, Definition definition, Preparation preparation) {
        if (!spec.cold()) {

            dryRuns.ensure(spec, () -> {
                preparation
                        .progress()
                        .accept("Running " + spec.names().getFirst() + " once, to see whether it can be repeated");
                return DryRun.of(
                        spec,
                        system.capabilities().get(PostgresBuild.class),
                        definition.schedule(),
                        preparation.journal());
            });
        }
    }

    private Optional<DryRun> dryRun() {
        return dryRuns.of(spec, peers);
    }

    @Override
    public void check(Capabilities options) {
        SqlText.requireUtf8(statements());
        Require.that(
                options.has(PostgresOptions.class),
                "Queries need a PostgreSQL server. Write Experiment.of(name, Postgres.find()).");
    }

    @Override
    public Load attach(Capabilities instance, LoadContext context) {
        QueryLoad load =
                QueryLoad.connect(spec, dryRun().orElse(DryRun.ONCE), repeats, instance.get(SqlServer.class), context);
        if (spec.cold()) {
            load.emptyCaches();
        }
        return load;
    }

    @Override
    public TrialCosts costs(Capabilities options) {
        return COSTS;
    }

    @Override
    public boolean prefersShortTrials() {
        return true;
    }

    @Override
    public Optional<String> againstSlices(Schedule.Slices asked) {
        return Optional.of("a cold query waits for the disk, which freezing does not stop")
                .filter(_ -> spec.cold())
                .or(() -> dryRun().filter(run -> !run.repeatable())
                        .map(_ -> "a variant's query can run only once on its data, so each gets one execution"));
    }

    @Override
    public boolean surelyWrites() {
        return dryRun().filter(DryRun::writes).isPresent();
    }

    @Override
    public Duration operationTime() {
        return ofNanos(dryRun().map(DryRun::nanos).orElse(0L));
    }
}
