package dev.benchbook.load.program;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.host.Host;
import dev.benchbook.load.LoadContext;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Moment;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.model.workload.Transport;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.SessionSettings;
import dev.benchbook.postgres.Sql;
import dev.benchbook.probe.MachineProbe;
import dev.benchbook.probe.Probe;
import dev.benchbook.probe.ServerProbe;
import dev.benchbook.system.PlanEvidence;
import dev.benchbook.system.postgres.PostgresInstance;
import dev.benchbook.system.postgres.SettingEvidence;
import dev.benchbook.system.program.FirstRun;
import dev.benchbook.system.program.ProgramRunner;
import dev.benchbook.system.program.SourceUse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** A program that is the client of a server. The treatments go to the server, but for {@code Cpus.client}. */
final class ClientProgramLoad extends ProgramLoad {
    /** Sessions that last so long stand for those of a long run. Shorter ones are new in that too. */
    private static final double LASTING_SESSION_SECONDS = 0.5;

    private final PostgresInstance server;
    private final Function<Map<String, String>, ProgramRunner> runners;
    private final SourceUse source;

    /** {@code runners} starts a runner with these variables added. */
    ClientProgramLoad(
            ProgramSpec spec,
            Function<Map<String, String>, ProgramRunner> runners,
            ProgramHistory history,
            LoadContext context,
            PostgresInstance server) {
        super(spec, runners.apply(Map.of()), history, context, () -> {});
        this.runners = runners;
        this.server = server;
        source = new SourceUse(Optional.ofNullable(server.system().plan().source())
                .filter(build -> build.server().isEmpty())
                .orElse(null));
    }

    /** The connection, and a path on which PostgreSQL's client programs in this directory come first. */
    static Map<String, String> environment(Cluster cluster, Path programs) {
        Map<String, String> variables =
                new TreeMap<>(cluster.endpoint(Transport.UNIX).environment());
        variables.put("PATH", programs + ":" + requireNonNullElse(System.getenv("PATH"), "/usr/bin:/bin"));
        return variables;
    }

    /** A benchmark tool may run for long and warm up by itself, so without a warm-up there is no first run. */
    @Override
    public boolean connectNext() {
        if (context.schedule().warmup().isPositive()) {
            Sessions before = sessions();
            after(FirstRun.of(runner, spec));
            // A tool's own clock leaves out connecting, which is when a backend maps the buffers. Benchbook's would
            // not.
            if (!spec.output().metrics().isEmpty() && sessions().lastedSince(before)) {
                ProgramRunner plain = runner;
                runner = runners.apply(server.premapping().variables());
                plain.close();
            }
        }
        return false;
    }

    /** How many sessions the server has had, and how long they have lasted in all. */
    private record Sessions(double count, double seconds) {
        boolean lastedSince(Sessions before) {
            return seconds - before.seconds > LASTING_SESSION_SECONDS * (count - before.count);
        }
    }

    private Sessions sessions() {
        server.awaitDisconnects();
        List<String> sums =
                Sql.rows(server.connection(), Sql.text("session-times")).getFirst();
        return new Sessions(Double.parseDouble(sums.getFirst()), Double.parseDouble(sums.getLast()));
    }

    @Override
    public List<Probe> probes() {
        return List.of(new MachineProbe(Host.LOCAL), new ServerProbe(server, context.clock()::nanoTime, false));
    }

    @Override
    public List<Evidence> evidence(Moment moment) {
        List<Evidence> evidence = new ArrayList<>();
        List<Integer> cpus = server.system().plan().process().clientCpus();
        if (!cpus.isEmpty()) {
            evidence.add(PlanEvidence.cpus(
                    "client's CPUs",
                    cpus,
                    Host.LOCAL
                            .read("/proc/" + runner.group.leader() + "/status")
                            .orElse("")));
        }
        if (moment == Moment.AFTER) {
            evidence.addAll(source.evidence());
            evidence.addAll(SettingEvidence.of(
                    server.askedSettings(), SessionSettings.ofNewSession(server.cluster(), Transport.UNIX)));
        }
        return evidence;
    }

    @Override
    public Optional<String> againstFreezing() {
        return super.againstFreezing().or(() -> server.againstFreezing(Set.of()));
    }

    @Override
    public Duration maintenanceInterval() {
        return server.maintenanceInterval();
    }

    @Override
    boolean startsAfresh() {
        return false;
    }

    @Override
    List<String> threads() {
        return Stream.concat(server.servingThreads().stream(), super.threads().stream())
                .toList();
    }

    @Override
    LoadTotals.Client client(double cpuSeconds) {
        return new LoadTotals.Client(cpuSeconds, Host.LOCAL.cpus().size(), false);
    }

    @Override
    public long pause() {
        return runner.group.freeze();
    }

    @Override
    public void resume() {
        runner.group.thaw();
    }

    @Override
    public void endPhase() {
        server.awaitDisconnects();
    }

    @Override
    public void close() {
        source.close();
        runner.close();
    }
}
