package dev.benchbook.load.program;

import dev.benchbook.load.LoadContext;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Moment;
import dev.benchbook.probe.MachineProbe;
import dev.benchbook.probe.Probe;
import dev.benchbook.probe.ServerProbe;
import dev.benchbook.process.Watchdog;
import dev.benchbook.system.PlanEvidence;
import dev.benchbook.system.RunningServer;
import dev.benchbook.system.program.FirstRun;
import dev.benchbook.system.program.ProgramRunner;
import dev.benchbook.system.program.SourceUse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A program that is the client of a server. The treatments go to the server, but for {@code Cpus.client}. */
final class ClientProgramLoad extends ProgramLoad {

    private final ProgramClient client;
    private final RunningServer server;
    private final SourceUse source;
    private final Watchdog serverExit = new Watchdog();
    private double cpuSeconds;
    private String maps = "";

    private ClientProgramLoad(
            ProgramClient client, ProgramRunner runner, SourceUse source, ProgramHistory history, LoadContext context) {
        super(client.spec(), runner, history, context, () -> {});
        this.client = client;
        this.source = source;
        server = client.server();
    }

    static ProgramLoad start(ProgramClient client, ProgramHistory history, LoadContext context) {
        client.prepare();
        ClientProgramLoad load = new ClientProgramLoad(
                client,
                client.runner(Map.of()),
                SourceUse.watch(client.access()
                        .source()
                        .filter(build -> build.server().isEmpty())
                        .orElse(null)),
                history,
                context);
        client.endWithServer(load.serverExit, () -> load.runner);
        return load;
    }

    /** A benchmark tool may run for long and warm up by itself, so without a warm-up there is no first run. */
    @Override
    public boolean connectNext() {
        if (context.schedule().warmup().isPositive()) {
            Supplier<Map<String, String>> learnt = client.access().learnFrom(() -> {
                FirstRun first = FirstRun.of(context.host(), runner, spec);
                maps = first.maps();
                after(first);
            });
            // A tool's own clock leaves out connecting, which is when a server does what these ask for. Benchbook's
            // would not.
            Map<String, String> variables = spec.output().metrics().isEmpty() ? Map.of() : learnt.get();
            if (!variables.isEmpty()) {
                ProgramRunner plain = runner;
                runner = client.runner(variables);
                plain.close();
            }
        }
        return false;
    }

    @Override
    public List<Probe> probes() {
        return List.of(new MachineProbe(context.host()), new ServerProbe(server, context.clock()::nanoTime, false));
    }

    @Override
    public List<Evidence> evidence(Moment moment) {
        List<Evidence> evidence = new ArrayList<>();
        List<Integer> cpus = server.plan().clientCpus();
        if (!cpus.isEmpty()) {
            evidence.add(PlanEvidence.cpus(
                    "client's CPUs",
                    cpus,
                    context.host()
                            .read("/proc/" + runner.group.leader() + "/status")
                            .orElse("")));
        }
        if (moment == Moment.AFTER) {
            evidence.addAll(source.evidence(maps, () -> {}));
            evidence.addAll(client.access().evidence(cpuSeconds));
        }
        return evidence;
    }

    @Override
    public Optional<String> againstFreezing() {
        return super.againstFreezing().or(server::againstFreezing);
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
    LoadTotals.Client client(double seconds) {
        cpuSeconds = seconds;
        List<Integer> pinned = server.plan().clientCpus();
        return new LoadTotals.Client(seconds, (pinned.isEmpty() ? context.host().cpus() : pinned).size(), false);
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
        serverExit.close();
        source.close();
        runner.close();
    }
}
