package dev.benchbook.load.program;

import dev.benchbook.failure.Require;
import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.CCompiler;
import dev.benchbook.load.Load;
import dev.benchbook.load.LoadContext;
import dev.benchbook.load.TrialCosts;
import dev.benchbook.load.WorkloadDriver;
import dev.benchbook.load.sql.SqlData;
import dev.benchbook.model.Definition;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.workload.PgbenchTables;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.postgres.Dataset;
import dev.benchbook.process.ProcessTree;
import dev.benchbook.process.Watchdog;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.ClientOptions;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.Preparation;
import dev.benchbook.system.Rehearsal;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.system.postgres.LibpqAccess;
import dev.benchbook.system.postgres.PostgresOptions;
import dev.benchbook.system.program.PreparedFiles;
import dev.benchbook.system.program.ProgramFiles;
import dev.benchbook.system.program.ProgramRunner;
import dev.benchbook.system.program.StartedProgram;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Internal. Runs a program, as the system under test or as the client of a server. */
public final class ProgramDriver implements WorkloadDriver {

    private static final TrialCosts ALONE =
            new TrialCosts(Duration.ofMillis(400), Duration.ZERO, Duration.ofSeconds(1));

    private final ProgramSpec spec;
    private final ProgramHistory history = new ProgramHistory();

    private final PreparedFiles prepared;

    public ProgramDriver(ProgramSpec spec, PreparedFiles prepared) {
        this.spec = spec;
        this.prepared = prepared;
    }

    @Override
    public void check(Capabilities options) {
        Require.that(
                options.has(PostgresOptions.class) || spec.steps().data() == null,
                "setup(...) loads a PostgreSQL server, and the experiment has none. Write Experiment.of(name, Postgres.find()), or use prepare(...).");
    }

    @Override
    public LaunchPlan addTo(LaunchPlan treated, Definition definition) {
        Require.that(
                definition.system() == null || spec.steps().warmupRuns() == 0,
                "warmupRuns is for a program by itself, as a server is fresh in each trial. Say warmup(time) on the experiment.");
        if (definition.system() != null && !spec.steps().prepare().isEmpty()) {
            prepared.add(spec);
        }
        LaunchPlan plan = treated.options().has(PostgresOptions.class)
                ? PostgresOptions.withDemand(treated, new PostgresOptions.Demand(dataset(), 1, true, false))
                : treated;
        try {
            CCompiler.find();
        } catch (Unavailable e) {
            return plan.withObstacle(String.valueOf(e.getMessage()));
        }
        return ProcessTree.isSupported()
                ? plan
                : plan.withObstacle(
                        "This Linux kernel lacks CONFIG_PROC_CHILDREN, without which a program's processes cannot be followed. Use one that has it.");
    }

    private SqlData data() {
        return new SqlData(spec.steps().dataOrNone(), "", Map.of(), PgbenchTables.PLAIN);
    }

    /** What a program loads cannot be known, so every run builds that. */
    @Override
    public Dataset dataset() {
        Dataset data = data().dataset();
        return spec.steps().prepare().isEmpty()
                ? data
                : data.then(new Dataset(
                        List.of(
                                "program",
                                spec.fill(spec.steps().prepare()),
                                ProgramFiles.directory(spec).toString(),
                                spec.parameters().toString()),
                        Dataset.EMPTY.bytes(),
                        false,
                        cluster -> prepared.watch(
                                spec,
                                () -> ProgramRunner.prepare(
                                        spec,
                                        LibpqAccess.environment(
                                                cluster, cluster.installation().program("")),
                                        cluster.journal())),
                        _ -> {}));
    }

    @Override
    public List<Path> files() {
        return data().files();
    }

    @Override
    public void prepare(SystemUnderTest system, Definition definition, Preparation preparation) {
        // A service's client is prepared anew for each trial, but a dataset only once.
        Optional<Path> shared =
                prepared.overwritten().filter(_ -> system.plan().options().has(PostgresOptions.class));
        Require.that(
                shared.isEmpty(),
                "Each variant's prepare(...) overwrites " + shared.orElse(null)
                        + ", so all would use the last one's. Put the parameter in the file's name, as in client-{level}.");
        system.capabilities()
                .find(Rehearsal.class)
                .ifPresent(rehearsal -> rehearsal.rehearse(preparation, (instance, begins, meanwhile) -> {
                    ProgramClient client = ProgramClient.of(
                                    spec, instance, definition.schedule(), preparation.journal())
                            .withBeforeAsPreparation();
                    prepared.watch(spec, client::prepare);
                    try (ProgramRunner runner = client.runner(Map.of());
                            Watchdog watchdog = new Watchdog()) {
                        client.endWithServer(watchdog, () -> runner);
                        begins.run();
                        return runner.watch(meanwhile).usage().cpuSeconds();
                    }
                }));
    }

    @Override
    public Load attach(Capabilities instance, LoadContext context) {
        return instance.find(StartedProgram.class)
                .map(program -> {
                    ProgramLoad load = new ProgramLoad(spec, program.runner(), history, context, program::watch);
                    load.after(program.first());
                    return load;
                })
                .orElseGet(() -> ClientProgramLoad.start(
                        ProgramClient.of(spec, instance, context.schedule(), context.journal()), history, context));
    }

    /** A program by itself starts afresh in each run, so a trial's first, untimed run is all the warm-up that it can use. */
    @Override
    public TrialCosts costs(Capabilities options) {
        return options.has(ClientOptions.class) ? WorkloadDriver.super.costs(options) : ALONE;
    }

    @Override
    public List<String> inputs() {
        return List.of(ProgramFiles.fingerprint(spec));
    }

    @Override
    public Optional<String> againstSlices(Schedule.Slices asked) {
        if (!spec.output().metrics().isEmpty()) {
            return Optional.of("the program reports its own figures, and freezing does not stop its clock");
        }

        if (prepared.overwritten().isPresent()) {
            return Optional.of("one variant's prepare(...) overwrites another's files");
        }
        return Optional.of("before(...) prepares something that the variants would share")
                .filter(_ -> !spec.steps().before().isEmpty() && asked.slice() == null);
    }
}
