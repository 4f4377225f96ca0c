package dev.benchbook.load.program;

import dev.benchbook.failure.Require;
import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.CCompiler;
import dev.benchbook.host.Host;
import dev.benchbook.load.Load;
import dev.benchbook.load.LoadContext;
import dev.benchbook.load.WorkloadDriver;
import dev.benchbook.load.sql.SqlData;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.ServerSpec;
import dev.benchbook.model.workload.PgbenchTables;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.postgres.Dataset;
import dev.benchbook.process.Affinity;
import dev.benchbook.process.ProcessTree;
import dev.benchbook.source.SourceBuild;
import dev.benchbook.system.Instance;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.SystemContext;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.system.postgres.PostgresInstance;
import dev.benchbook.system.postgres.PostgresSystem;
import dev.benchbook.system.program.ProgramFiles;
import dev.benchbook.system.program.ProgramInstance;
import dev.benchbook.system.program.ProgramRunner;
import dev.benchbook.system.program.ProgramSystem;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Internal. Runs a program, as the system under test or as the client of a server. */
public final class ProgramDriver implements WorkloadDriver {

    private final ProgramSpec spec;
    private final ProgramHistory history = new ProgramHistory();

    public ProgramDriver(ProgramSpec spec) {
        this.spec = spec;
    }

    @Override
    public LaunchPlan plan(Host host, @Nullable ServerSpec server) {
        Require.that(
                server != null || spec.steps().data() == null,
                "setup(...) loads a server, and the experiment has none. Write Experiment.of(name, Postgres.find()), or use prepare(...).");
        LaunchPlan plan = LaunchPlan.of(
                host, server == null ? LaunchPlan.MemoryKind.MALLOC : LaunchPlan.MemoryKind.SERVER, server);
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

    @Override
    public SystemUnderTest system(LaunchPlan plan, SystemContext context) {
        return plan.hasServer()
                ? new PostgresSystem(plan, new PostgresSystem.Demand(dataset(), 1, true, false), context)
                : new ProgramSystem(spec, plan, context);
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
                        cluster -> ProgramRunner.prepare(
                                spec,
                                ClientProgramLoad.environment(
                                        cluster, cluster.installation().program("")),
                                cluster.journal()),
                        _ -> {}));
    }

    @Override
    public List<Path> files() {
        return data().files();
    }


    @Override
    public Load attach(Instance instance, LoadContext context) {
        if (instance instanceof ProgramInstance program) {
            ProgramLoad load = new ProgramLoad(spec, program.runner(), history, context, program::watch);
            load.after(program.first());
            return load;
        }
        PostgresInstance server = (PostgresInstance) instance;
        Map<String, String> environment =
                ClientProgramLoad.environment(server.cluster(), server.system().clientProgram(""));
        SourceBuild source = server.system().plan().source();
        Function<Map<String, String>, ProgramRunner> runners = added -> {
            Map<String, String> variables = new TreeMap<>(added);
            variables.putAll(source == null ? Map.of() : source.environment(environment));
            ProgramRunner.Launch launch = new ProgramRunner.Launch(
                    Affinity.ANYWHERE.withCpus(server.system().plan().process().clientCpus()),
                    variables,
                    environment,
                    context.schedule().transactionLimit());
            return new ProgramRunner(spec, launch, server.cluster().journal());
        };
        return new ClientProgramLoad(spec, runners, history, context, server);
    }

    @Override
    public List<String> inputs() {
        return List.of(ProgramFiles.named(spec).fingerprint());
    }

    @Override
    public Optional<String> againstSlices(Schedule.Slices asked) {
        if (!spec.output().metrics().isEmpty()) {
            return Optional.of("the program reports its own figures, and freezing does not stop its clock");
        }

        return Optional.of("before(...) prepares something that the variants would share")
                .filter(_ -> !spec.steps().before().isEmpty() && asked.slice() == null);
    }
}
