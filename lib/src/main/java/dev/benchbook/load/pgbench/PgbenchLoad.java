package dev.benchbook.load.pgbench;

import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.benchbook.engine.slice.Phase;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.failure.Require;
import dev.benchbook.load.LoadContext;
import dev.benchbook.load.sql.Latencies;
import dev.benchbook.load.sql.SqlLoad;
import dev.benchbook.load.sql.TransactionCounts;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Moment;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.workload.Transactions;
import dev.benchbook.postgres.Backend;
import dev.benchbook.postgres.SessionSettings;
import dev.benchbook.probe.Probe;
import dev.benchbook.process.Affinity;
import dev.benchbook.process.Command;
import dev.benchbook.system.postgres.SettingEvidence;
import dev.benchbook.system.postgres.SqlServer;
import dev.benchbook.text.Units;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Internal. The real pgbench, run once to warm up and once to measure. Its slices end by freezing. */
public final class PgbenchLoad extends SqlLoad {

    /** Fewer for each client could be done before pgbench is seen to have connected. */
    private static final long FEWEST_TO_HOLD = 1000;

    private static final long CONNECT_POLL_NANOS = 500_000;

    private final RandomGenerator seeds;

    private final List<PgbenchFigures> phases = new ArrayList<>();
    private @Nullable PgbenchProcess process;
    private double cpuSeconds;
    private long nextStallCheck;

    /** Whether pgbench has connected, and is kept frozen until its window starts. */
    private boolean held;

    /** At a fixed rate pgbench ends by its own clock, which it starts before it connects. */
    private Duration connecting = Duration.ZERO;

    public PgbenchLoad(Transactions spec, SqlServer server, LoadContext context, List<Probe> probes) {
        super(spec, server, context, probes);
        seeds = new SplittableRandom(context.seed());
    }

    /** pgbench's sessions cannot be asked, so one like them is. */
    @Override
    protected List<Evidence> sessionEvidence(Moment moment) {
        if (moment == Moment.BEFORE) {
            return List.of();
        }
        SessionSettings session =
                SessionSettings.ofNewSession(server.cluster(), spec.client().transport());
        List<Evidence> evidence = new ArrayList<>(SettingEvidence.of(server.askedSettings(), session));
        evidence.add(transportEvidence(session.get("transport").orElseThrow().value()));
        return evidence;
    }

    @Override
    public Duration length(Phase phase, Duration scheduled) {
        return phase == Phase.MEASUREMENT && spec.fixedWork()
                ? Window.UNLIMITED
                : ofSeconds(Math.ceilDiv(scheduled.toNanos(), Window.SECOND));
    }

    @Override
    public Optional<Duration> expectedLength() {
        return phases.stream()
                .filter(warmup -> spec.fixedWork() && warmup.done() > 0)
                .findFirst()
                .map(warmup -> ofNanos((long) (1e9 * spec.pgbench().transactions() * clients() / warmup.tps())));
    }

    private int threads() {
        int cpus = clientCpus().isEmpty()
                ? Runtime.getRuntime().availableProcessors()
                : clientCpus().size();
        return Math.min(clients(), spec.pgbench().threads() > 0 ? spec.pgbench().threads() : cpus);
    }

    /**
     * Connecting and mapping the buffers is no part of pgbench's figures, so it is kept out of the probes' and out of the slices too. At a
     * fixed rate pgbench cannot be held, as transactions would fall due meanwhile.
     */
    @Override
    public void prepare(Window measurement) throws InterruptedException {
        if (spec.paced() && !spec.pgbench().reconnect()) {
            int atOnce = Math.min(threads(), context.host().cpus().size());
            connecting = server.premapping().time().multipliedBy(Math.ceilDiv(clients(), atOnce));
        }
        if (spec.pgbench().reconnect()
                || spec.paced()
                || (isCounted(measurement) && spec.pgbench().transactions() < FEWEST_TO_HOLD)) {
            return;
        }
        PgbenchProcess started = spawn(measurement);
        long deadline = context.clock().nanoTime()
                + context.schedule().transactionLimit().toNanos();
        while (!started.hasEnded() && !(started.hasAllSockets() && server.sessionsOf("pgbench") >= clients())) {
            Require.that(
                    context.clock().nanoTime() < deadline,
                    "pgbench's clients did not connect within "
                            + Units.time(context.schedule().transactionLimit()) + "."
                            + TransactionCounts.TIMEOUT_REMEDY);
            Thread.sleep(ofNanos(CONNECT_POLL_NANOS));
        }
        started.hold();
        held = true;
    }

    /** The warm-up's. A fixed amount of work keeps as large a sample as a measurement of the default length would. */
    private double tpsToSample() {
        double tps = phases.isEmpty() || phases.getLast().done() == 0
                ? 0
                : phases.getLast().tps();
        double work = (double) spec.pgbench().transactions() * clients();
        return spec.fixedWork() ? Math.min(tps, work / Units.seconds(Schedule.DEFAULT_MEASURE)) : tps;
    }

    private TransactionLog log() {
        return new TransactionLog(server.cluster().folder());
    }

    private boolean isCounted(Window window) {
        return window.measured() && spec.fixedWork() && !context.pilot();
    }

    @Override
    public void start(Window window) {
        if (held) {
            held = false;
            requireNonNull(process).release();
        } else {
            spawn(window);
        }
    }

    private PgbenchProcess spawn(Window window) {
        Command command = new PgbenchCommand(
                        spec, server.cluster(), server.build().clientProgram("pgbench"))
                .with(threads(), seeds.nextInt(Integer.MAX_VALUE))
                .environment(
                        window.measured() && !spec.pgbench().reconnect()
                                ? server.premapping().variables()
                                : Map.of())
                .withAffinity(Affinity.ANYWHERE.withCpus(clientCpus()))
                .with(
                        "--progress=1",
                        "--progress-timestamp",
                        window.measured() && !context.pilot()
                                ? log().options(context.schedule().measure(), tpsToSample())
                                : List.of());
        process = PgbenchProcess.start(
                command,
                spec,
                window,
                connecting,
                isCounted(window),
                context.clock(),
                server.cluster().journal());
        context.host().read("/proc/" + process.pid().number() + "/status").ifPresent(this::verifyClientCpus);
        return process;
    }

    @Override
    public boolean await(long nanos) throws InterruptedException {
        PgbenchProcess running = requireNonNull(process);
        Optional<PgbenchOutput> output = running.await(nanos);
        if (output.isEmpty()) {
            requireProgress(running);
            return false;
        }
        cpuSeconds = running.cpuSeconds();
        close();
        phases.add(output.get().figures(running.window(), context.clock()));
        return true;
    }

    /** Only pgbench's first thread prints progress, and it may be done before the others, so the server is asked too. */
    private void requireProgress(PgbenchProcess running) {
        Duration limit = context.schedule().transactionLimit();
        long now = context.clock().nanoTime();
        if (now - running.progressedAt() < limit.toNanos() || now < nextStallCheck) {
            return;
        }
        nextStallCheck = now + limit.toNanos() / 4;
        List<Backend> backends = Backend.all(server.cluster()).stream()
                .filter(backend -> backend.application().equals("pgbench"))
                .toList();
        Require.that(
                backends.stream()
                        .anyMatch(backend -> now
                                        - context.clock()
                                                .at(System.nanoTime()
                                                        - backend.inState().toNanos())
                                <= limit.toNanos()),
                "No transaction of pgbench ended within " + Units.time(limit) + ". "
                        + (backends.isEmpty()
                                ? "The server does not answer."
                                : backends.stream()
                                        .map(Backend::describe)
                                        .distinct()
                                        .limit(3)
                                        .collect(joining("; ", "Its backends are ", ".")))
                        + TransactionCounts.TIMEOUT_REMEDY);
    }

    @Override
    protected int activeClients() {
        return process == null ? 0 : process.activeClients();
    }

    @Override
    protected List<String> drivingThreads() {
        return process == null ? List.of() : process.threads();
    }

    @Override
    public long pause() {
        return process == null ? 0 : process.freezer().freeze(Set.of(), _ -> true);
    }

    @Override
    public void resume() {
        if (process != null && !held) {
            process.freezer().thaw();
        }
        super.resume();
    }

    @Override
    public void endPhase() {
        server.awaitDisconnects();
    }

    @Override
    public Outcome outcome(double seconds) {
        PgbenchFigures measured = phases.getLast();
        Require.that(measured.done() > 0, "pgbench finished no transaction. Measure for longer.");
        List<PgbenchFigures.Second> timeline =
                phases.stream().flatMap(phase -> phase.timeline().stream()).toList();
        int first = measured.timeline().size() - timeline.size();
        Readings.Builder readings = new Readings.Builder("workload")
                .gain("tps", "transactions/s", measured.tps())
                .cost("latency_mean", "ms", measured.latency())
                .throughput(
                        "tps",
                        "transactions/s",
                        first,
                        timeline.stream().map(PgbenchFigures.Second::tps).toList())
                .series(
                        "latency_mean",
                        "ms",
                        first,
                        timeline.stream().map(PgbenchFigures.Second::latency).toList());
        if (!context.pilot()) {
            Latencies.add(log().take(context.clock()), readings);
        }
        TransactionCounts.add(
                readings, measured.done(), measured.failed(), spec.client().maxTries() == 1 ? 0 : measured.retries());
        return new Outcome(
                readings.build(),
                new LoadTotals(measured.done(), seconds, new LoadTotals.Client(cpuSeconds, threads(), false)));
    }

    @Override
    public void close() {
        if (process != null) {
            process.close();
            process = null;
            held = false;
        }
    }
}
