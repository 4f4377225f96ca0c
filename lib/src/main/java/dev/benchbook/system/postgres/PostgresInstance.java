package dev.benchbook.system.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static java.util.Objects.requireNonNull;

import dev.benchbook.engine.slice.Writes;
import dev.benchbook.host.Mapping;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.model.run.Moment;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.ServerBuild;
import dev.benchbook.model.run.Trial;
import dev.benchbook.model.run.Warning;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.LogSegments;
import dev.benchbook.postgres.SessionSettings;
import dev.benchbook.postgres.Sql;
import dev.benchbook.process.AddressLayout;
import dev.benchbook.process.Freezer;
import dev.benchbook.process.Pid;
import dev.benchbook.process.ProcessTree;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.ClientAccess;
import dev.benchbook.system.Companion;
import dev.benchbook.system.Instance;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.RunningServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One trial's server, and Benchbook's own connection to it. */
final class PostgresInstance implements Instance, SqlServer {

    private static final Duration LONGEST_DISCONNECT = ofSeconds(5);

    private final PostgresSystem system;
    private final Cluster cluster;
    private final @Nullable AddressLayout layout;
    private final Consumer<LogSegments> atTheEnd;
    private final Map<String, String> settings = new TreeMap<>();
    private final Readings.Builder warnings = new Readings.Builder("workload");
    private @Nullable Started started;
    private @Nullable Prewarmer prewarmer;
    private final Premapping premapping;
    private final List<Companion> companions = new ArrayList<>();
    private Writes writesAtStart = Writes.NONE;

    /**
     * What exists once the server is up.
     *
     * @param backend that of the connection
     * @param background the processes that were there before any client
     */
    private record Started(
            Connection connection, long backend, ProcessTree tree, Freezer freezer, Set<Pid> background) {}

    /** Without a {@code layout}, Linux draws one. */
    PostgresInstance(
            PostgresSystem system, Cluster cluster, @Nullable AddressLayout layout, Consumer<LogSegments> atTheEnd) {
        this.atTheEnd = atTheEnd;
        this.layout = layout;
        this.system = system;
        this.cluster = cluster;
        premapping = new Premapping(system, cluster);
    }

    private Started started() {
        return requireNonNull(started);
    }

    @Override
    public Capabilities capabilities() {
        return Capabilities.NONE
                .with(RunningServer.class, this)
                .with(SqlServer.class, this)
                .with(CrashRestart.class, new CrashRestart(this))
                .with(ClientAccess.class, new LibpqAccess(this));
    }

    @Override
    public PostgresBuild build() {
        return system;
    }

    @Override
    public LaunchPlan plan() {
        return system.plan();
    }

    @Override
    public Statistics statistics() {
        return new PostgresStatistics(this);
    }

    @Override
    public Optional<String> againstFreezing() {
        return againstFreezing(Set.of());
    }

    @Override
    public Cluster cluster() {
        return cluster;
    }

    @Override
    public Connection connection() {
        return started().connection();
    }

    @Override
    public void settle() {
        cluster.settle();
    }

    @Override
    public void start() {
        launch(List.of());
        connect();
    }

    /** Starts the server under this program, and waits until it takes connections. */
    void launch(List<String> argvPrefix) {
        LaunchPlan.ProcessOptions process = system.plan().process();
        cluster.start(
                system.settings(),
                process.affinity(),
                Stream.concat(argvPrefix.stream(), layout == null ? Stream.empty() : layout.argvPrefix().stream())
                        .toList(),
                system.variables(cluster.journal()));
    }

    void connect() {
        Connection connection;
        try {
            connection = cluster.connect();
        } catch (SQLException e) {
            throw new BenchbookException("Could not connect to the server: " + e.getMessage(), e);
        }
        long backend = Long.parseLong(
                Sql.rows(connection, Sql.text("flush-statistics")).getFirst().get(1));
        ProcessTree tree = new ProcessTree(cluster.postmaster());
        started = new Started(
                connection, backend, tree, new Freezer(tree, cluster.journal()), Set.copyOf(tree.members()));
        if (settings.isEmpty()) {
            readSettings();
            system.caveats().forEach(reason -> warnings.warn(Warning.NOT_PREWARMED, reason));
        }
    }

    @Override
    public List<Companion> startCompanions(long seed) {
        PostgresOptions.in(plan()).companions().forEach(companion -> companions.add(companion.start(this, seed)));
        return companions;
    }

    @Override
    public List<Long> companionProcesses() {
        return companions.stream()
                .flatMap(companion -> companion.processes().stream())
                .toList();
    }

    @Override
    public void restart() {
        Sql.abort(connection());
        cluster.stop();
        cluster.data().resolve("autoprewarm.blocks").toFile().delete();
        start();
    }

    private void readSettings() {
        SessionSettings session = cluster.plainSession();
        settings.putAll(session.shown(system::storesDefault));
        plan().host()
                .field("/proc/" + cluster.postmaster().number() + "/status", "THP_enabled")
                .ifPresent(flag -> settings.put(Trial.TRANSPARENT_PAGES, flag.equals("0") ? "ruled out" : "allowed"));
    }

    @Override
    public Map<String, String> askedSettings() {
        return system.asked();
    }

    @Override
    public Duration maintenanceInterval() {
        return new ServerTimers(cluster.plainSession()).maintenanceInterval();
    }

    @Override
    public Optional<String> againstFreezing(Set<String> setBySessions) {
        return new ServerTimers(cluster.plainSession()).againstFreezing(setBySessions);
    }

    /** A backend adds its counts to the server's as it ends, which its client does not wait for. */
    @Override
    public void awaitDisconnects() {
        long deadline = System.nanoTime() + LONGEST_DISCONNECT.toNanos();
        while (!Sql.rows(connection(), Sql.text("other-sessions")).isEmpty() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(ofMillis(1).toNanos());
        }
    }

    @Override
    public boolean prewarmNext() {
        if (!system.prewarms()) {
            return false;
        }
        if (prewarmer == null) {
            prewarmer = Prewarmer.connect(
                    cluster,
                    connection(),
                    Math.min(system.clients(), plan().host().cpus().size() - 1));
        }
        return prewarmer.next();
    }

    @Override
    public Premapping premapping() {
        return premapping;
    }

    @Override
    public int sessionsOf(String application) {
        return Integer.parseInt(Sql.rows(connection(), Sql.text("connected-sessions"), application)
                .getFirst()
                .getFirst());
    }

    /** The backend reads it, as the worker may not be allowed to look into the server's account. */
    @Override
    public String procFile(String name) {
        return BackendView.procFile(connection(), name);
    }

    /** The postmaster's. A backend overwrites its own with its title. */
    @Override
    public String environ() {
        return new String(
                HexFormat.of()
                        .parseHex(Sql.rows(
                                        connection(),
                                        Sql.text("environment"),
                                        cluster.postmaster().number())
                                .getFirst()
                                .getFirst()),
                UTF_8);
    }

    @Override
    public Mapping memory() {
        return BackendView.sharedMemory(connection());
    }

    @Override
    public List<Evidence> evidence(Moment moment) {
        List<Evidence> evidence = new ArrayList<>();
        String kind = askedSettings().get("shared_memory_type");
        if (kind != null) {
            String found = memory().name().startsWith("/SYSV") ? "sysv" : "mmap";
            evidence.add(Evidence.of(
                    "kind of shared memory", kind.toLowerCase(Locale.ROOT), found, kind.equalsIgnoreCase(found)));
        }
        ServerBuild build = cluster.installation().build();
        String expected = build.version() + ", " + build.hash().substring(0, 8);
        boolean same = cluster.installation().isProgramOf(procFile("maps"));
        evidence.add(
                Evidence.of("build", expected, same ? expected : "a build that has changed since the run began", same));
        system.namedFiles()
                .changed()
                .ifPresent(file -> evidence.add(Evidence.of(
                        String.valueOf(file.getFileName()), "as it was when the run began", "it changed", false)));
        if (moment == Moment.BEFORE) { // afterwards, the load reads the settings from sessions like its own
            evidence.addAll(SettingEvidence.of(askedSettings(), cluster.plainSession()));
            writesAtStart = BackendView.writesSince(Writes.NONE, connection());
        }
        return evidence;
    }

    @Override
    public long pause(Set<Long> exempt) {
        Set<Long> all = new HashSet<>(exempt);
        all.add(started().backend());
        all.addAll(companionProcesses());
        return started()
                .freezer()
                .freeze(all, process -> !started().background().contains(process));
    }

    @Override
    public void resume(Runnable beforeWorkers) {
        started().freezer().thaw(started().background()::contains);
        beforeWorkers.run();
        started().freezer().thaw();
    }

    @Override
    public List<Long> processes() {
        // Benchbook's own backend answers the probes, and neither it nor a companion is part of what they are to see.
        Set<Long> others = new HashSet<>(companionProcesses());
        others.add(started().backend());
        ProcessTree tree = started().tree().root().equals(cluster.postmaster())
                ? started().tree()
                : new ProcessTree(cluster.postmaster());
        return tree.members().stream()
                .map(Pid::number)
                .filter(pid -> !others.contains(pid))
                .toList();
    }

    @Override
    public List<Long> liveProcesses() {
        return new ProcessTree(cluster.postmaster())
                .members().stream().map(Pid::number).toList();
    }

    /** The /proc directories of the processes that have been started for clients: backends and parallel workers. */
    @Override
    public List<String> servingThreads() {
        Set<Long> beside = Set.copyOf(companionProcesses());
        return started()
                .tree()
                .threads(process -> !started().background().contains(process) && !beside.contains(process.number()));
    }

    @Override
    public Writes writes() {
        return BackendView.writesSince(writesAtStart, connection());
    }

    @Override
    public Report report() {
        Map<String, String> drawn = new HashMap<>(Map.of(
                "port",
                Integer.toString(cluster.port()),
                "address layout",
                layout == null ? "its own" : "the round's"));
        if (premapping.wasUsed()) {
            drawn.put(Trial.PREMAPPED, "the shared buffers");
        }
        return new Report(drawn, settings, warnings.build().and(premapping.report()));
    }

    @Override
    public Optional<String> diagnose() {
        cluster.checkNotKilled();
        cluster.requireRoom("");
        return Optional.empty();
    }

    @Override
    public void stop(boolean keepData) {
        boolean kept = false;
        try {
            companions.forEach(Companion::close);
            atTheEnd.accept(new LogSegments(cluster));
            if (keepData) {
                started().freezer().thaw();
                cluster.stop();
                system.keep(cluster);
                kept = true;
            }
        } finally {
            if (!kept) {
                system.release(cluster);
            }
            if (prewarmer != null) {
                prewarmer.close();
            }
            if (started != null) {
                started.freezer().close();
                Sql.abort(started.connection());
            }
        }
    }
}
