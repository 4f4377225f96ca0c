package dev.benchbook.system.postgres;

import static java.util.Objects.requireNonNull;

import dev.benchbook.failure.Require;
import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.Directories;
import dev.benchbook.host.DirectoryCache;
import dev.benchbook.host.FileSet;
import dev.benchbook.host.Journal;
import dev.benchbook.model.Definition;
import dev.benchbook.model.TreatmentSpec;
import dev.benchbook.model.run.ServerBuild;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Configuration;
import dev.benchbook.postgres.Dataset;
import dev.benchbook.postgres.Installation;
import dev.benchbook.postgres.KnownSettings;
import dev.benchbook.postgres.LogSegments;
import dev.benchbook.postgres.NamedFiles;
import dev.benchbook.postgres.PostgresSpec;
import dev.benchbook.postgres.ServerModule;
import dev.benchbook.process.AddressLayout;
import dev.benchbook.process.Affinity;
import dev.benchbook.system.Capabilities;
import dev.benchbook.system.LaunchPlan;
import dev.benchbook.system.Preparation;
import dev.benchbook.system.SystemUnderTest;
import dev.benchbook.system.preload.Preload;
import dev.benchbook.text.Units;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL build with one variant's settings and dataset. */
final class PostgresSystem implements SystemUnderTest, PostgresBuild {
    /** A backend's own memory under a simple load. */
    private static final long BYTES_PER_CLIENT = 4 * Units.MB;

    private static final int BYTES_PER_PAGE_TABLE_BYTE = 512;
    private static final int DEFAULT_CONNECTIONS = 100;
    private static final int SPARE_CONNECTIONS = 5;

    private static final Pattern STORAGE_SETTINGS = Pattern.compile(
            ".*(wal|checkpoint|vacuum|fsync|commit|full_page|bgwriter|flush|archive|shared_buffers|(^|_)io_|compression).*");

    private final LaunchPlan plan;
    private final PostgresSpec spec;
    private final PostgresOptions options;
    private final PostgresOptions.Demand demand;
    private final Definition definition;
    private final PostgresBuilds builds;
    private final SpareClusters spares;
    private final Installation installation;
    private final Map<String, String> settings;
    private final FileSet namedFiles;
    private final LogRoom logRoom;
    private final Preload preload;
    private long sharedBytes;
    private long otherServersBytes;
    private long dataBytes;
    private @Nullable String refusal;
    private @Nullable Path snapshot;
    private Consumer<String> abort = _ -> {};
    private @Nullable Cluster keptData;

    PostgresSystem(
            PostgresSpec spec,
            LaunchPlan plan,
            Definition definition,
            Installation installation,
            PostgresBuilds builds,
            SpareClusters spares) {
        this.spec = spec;
        this.plan = plan;
        this.definition = definition;
        this.installation = installation;
        this.builds = builds;
        this.spares = spares;
        options = PostgresOptions.in(plan);
        demand = options.demand();
        preload = Preload.forServer(plan);
        int beside = definition.variants().stream()
                .mapToInt(variant -> variant.treatments().stream()
                        .mapToInt(TreatmentSpec::sessions)
                        .sum())
                .max()
                .orElse(0);
        settings = withRoomFor(demand.clients() + beside, options.settings());
        options.companions().forEach(companion -> companion.check(settings));
        Require.that(
                options.companions().isEmpty() || !demand.cold(),
                "A cold query or a recovery restarts the server, which would end what runs beside it. Leave out Meanwhile and Standby.");
        namedFiles = NamedFiles.in(settings).files();
        logRoom = new LogRoom(definition.schedule());
        sharedBytes = Configuration.estimateSharedMemory(settings);
        otherServersBytes = otherServers().stream()
                .mapToLong(Configuration::estimateSharedMemory)
                .sum();
        dataBytes = demand.dataset().bytes();
    }

    private static Map<String, String> withRoomFor(int clients, Map<String, String> asked) {
        Map<String, String> settings = new TreeMap<>(asked);
        if (clients + SPARE_CONNECTIONS > DEFAULT_CONNECTIONS) {
            settings.putIfAbsent("max_connections", Integer.toString(clients + SPARE_CONNECTIONS));
        }
        String most = settings.getOrDefault("max_connections", Integer.toString(DEFAULT_CONNECTIONS));
        Require.that(
                !most.matches("\\d{1,9}") || Integer.parseInt(most) > clients,
                "max_connections is " + most + ", and " + clients
                        + " clients and Benchbook's own connection need more. Raise it or leave it out.");
        return settings;
    }

    @Override
    public Capabilities capabilities() {
        return Capabilities.NONE.with(PostgresBuild.class, this);
    }

    @Override
    public Installation installation() {
        return installation;
    }

    @Override
    public Map<String, String> variables(Journal journal) {
        return preload.variables(journal);
    }

    @Override
    public Path clientProgram(String name) {
        return builds.first().program(name);
    }

    @Override
    public LaunchPlan plan() {
        return plan;
    }

    /** The settings of each. */
    private List<Map<String, String>> otherServers() {
        return options.companions().stream()
                .flatMap(companion -> companion.asServer(settings).stream())
                .toList();
    }

    private boolean dataInMemory() {
        return options.ramDrive() == PostgresOptions.RamDriveUse.ALL;
    }

    @Override
    public Footprint footprint() {
        long wal = demand.mayWrite() ? LogRoom.MOST : 0;
        long inMemory =
                switch (options.ramDrive()) {
                    case NONE -> 0;
                    case WAL -> wal;
                    case ALL -> wal + dataBytes;
                };
        long pageTables = Math.min(sharedBytes, dataBytes) / BYTES_PER_PAGE_TABLE_BYTE;
        long servers = 1L + otherServers().size();
        return new Footprint(
                sharedBytes,
                sharedBytes + otherServersBytes + demand.clients() * (BYTES_PER_CLIENT + pageTables) + inMemory,
                "shared_buffers",
                servers * (dataBytes + wal) - inMemory,
                Map.of(demand.dataset().recipe(), dataBytes));
    }

    @Override
    public List<Object> inputs() {
        return List.of(
                plan.source() != null
                        ? "its source"
                        : List.of(installation.build(), builds.linkedLibraries(installation)),
                demand.dataset().recipe(),
                namedFiles.fingerprint(),
                ServerModule.sourceHash());
    }

    @Override
    public Optional<ServerBuild> build() {
        return Optional.of(installation.build());
    }

    @Override
    public Map<String, String> storageOptions() {
        Map<String, String> storage = new TreeMap<>(settings);
        storage.keySet().removeIf(name -> !STORAGE_SETTINGS.matcher(name).matches());
        storage.put("their storage", options.ramDrive().name());
        return storage;
    }

    @Override
    public Optional<String> againstSlices() {
        return options.companions().stream()
                .flatMap(companion -> companion.againstSlices().stream())
                .findFirst();
    }

    @Override
    public List<String> caveats() {
        return builds
                .againstPrewarming()
                .filter(_ -> definition.schedule().data().prewarm() && !demand.cold())
                .stream()
                .toList();
    }

    boolean prewarms() {
        return definition.schedule().data().prewarm()
                && !demand.cold()
                && builds.againstPrewarming().isEmpty();
    }

    Path premapLibrary(Journal journal) {
        return builds.premapLibrary(installation, journal);
    }

    int clients() {
        return demand.clients();
    }

    /** Whether a setting is stored even where it has its default: another build may have another, or a variant changes it. */
    boolean storesDefault(String name) {
        return builds.several() || builds.askedNames().contains(name);
    }

    Map<String, String> settings() {
        return settings;
    }

    /** The settings that were asked for, and that the server must report. */
    Map<String, String> asked() {
        return spec.withoutCustom(options.settings());
    }

    FileSet namedFiles() {
        return namedFiles;
    }

    @Override
    public void check() {
        if (refusal != null) {
            throw new Unavailable(refusal);
        }
        ServerModule.check(installation, settings);
        if (plan.process().environment().containsKey("LD_PRELOAD")
                && ServerModule.pageSizeToForce(installation, settings).isPresent()) {
            throw new Unavailable(
                    "This build needs LD_PRELOAD to get pages of that size. Use one that has huge_page_size, or leave the variable out.");
        }
        long needed = snapshot == null && !dataInMemory() ? 2 * dataBytes : dataBytes;
        if (needed > Directories.space(dataParent())) {
            throw new Unavailable("Its data needs " + Units.size(needed) + ", and " + dataParent() + " has "
                    + Units.size(Directories.space(dataParent()))
                    + " free. Lower the scale, or set BENCHBOOK_SCRATCH to a folder with room.");
        }
    }

    private Path dataParent() {
        return dataInMemory() ? Directories.ramDrive() : Directories.scratch();
    }

    @Override
    public void validate(Preparation preparation) {
        builds.validateAll(preparation, spec.initdb());
    }

    /** Replaces the estimate with what the server says that it would take. Throws if it, or a standby, would refuse its settings. */
    void measureSharedMemory(ToLongFunction<Map<String, String>> server) {
        try {
            sharedBytes = server.applyAsLong(settings);
            otherServers().forEach(other -> Configuration.checkNames(installation, spec.withoutCustom(other)));
            otherServersBytes = otherServers().stream().mapToLong(server).sum();
            options.companions().forEach(companion -> companion.validate(settings, installation));
        } catch (Unavailable e) {
            refusal = e.getMessage();
        }
    }

    @Override
    public void prepare(Preparation preparation) {
        abort = preparation.abort();
        Dataset dataset = demand.dataset();
        snapshot = builds.snapshots(preparation)
                .of(
                        installation,
                        spec.initdb(),
                        settings,
                        dataset,
                        () -> preparation
                                .progress()
                                .accept("Building the dataset, about " + Units.size(dataBytes)
                                        + (dataset.repeatable()
                                                ? "; it is kept for later runs"
                                                : "; its set-up runs a program, so every run builds it")));
        dataBytes = DirectoryCache.bytes(snapshot);
        spares.expect(origin());
    }

    @Override
    public Cluster startPlain(Journal journal, Map<String, String> changes) {
        Map<String, String> plain = new TreeMap<>(settings);
        plain.putAll(changes);
        plain.keySet().removeAll(KnownSettings.PAGES);
        Cluster cluster = Cluster.create(journal, installation, Directories.scratch());
        cluster.restore(requireNonNull(snapshot));
        cluster.start(plain, Affinity.ANYWHERE, List.of(), plan.process().environment());
        return cluster;
    }

    private SpareClusters.Origin origin() {
        return new SpareClusters.Origin(installation, requireNonNull(snapshot));
    }

    /**
     * Whether a trial may take over the unchanged files of an earlier one. Where they lie on the disk and in the page cache is then not
     * drawn afresh, so they must either go round all the variants or not be read while measuring.
     */
    private boolean reusesFiles() {
        return options.ramDrive() == PostgresOptions.RamDriveUse.NONE
                && (spares.interchangeable() || (prewarms() && dataBytes < 0.9 * sharedBytes));
    }

    @Override
    public void addLogRoom(Cluster cluster) {
        if (demand.mayWrite()
                && !demand.cold()
                && !settings.getOrDefault("wal_recycle", "on").matches("(?i)off?|0|[fn].*")) {
            new LogSegments(cluster).add(logRoom.bytes());
        }
    }

    @Override
    public PostgresInstance restoreForPilot(Journal journal, long seed) {
        return restore(journal, seed, _ -> {});
    }

    @Override
    public PostgresInstance restore(Journal journal, long seed) {
        return restore(journal, seed, logRoom::note);
    }

    private PostgresInstance restore(Journal journal, long seed, Consumer<LogSegments> atTheEnd) {
        Cluster cluster = keptData;
        keptData = null;
        if (cluster == null) {
            if (Directories.space(Directories.scratch())
                    < definition.variants().size() * footprint().disk()) {
                spares.clear();
            }
            cluster = (reusesFiles() ? spares.take(origin()) : Optional.<Cluster>empty())
                    .orElseGet(() -> Cluster.create(journal, installation, dataParent()));
            cluster.whenKilled(() -> abort.accept("was killed, perhaps for lack of memory."));
            cluster.restore(requireNonNull(snapshot));
            addLogRoom(cluster);
            if (options.ramDrive() == PostgresOptions.RamDriveUse.WAL) {
                cluster.moveWal(Directories.ramDrive());
            }
        }
        return new PostgresInstance(this, cluster, builds.shareLayout() ? new AddressLayout(seed) : null, atTheEnd);
    }

    /** The next instance goes on with this stopped cluster. */
    void keep(Cluster cluster) {
        keptData = cluster;
    }

    /** Stops the cluster's server, and gives up its data. */
    void release(Cluster cluster) {
        if (cluster.kill() && reusesFiles()) {
            spares.add(origin(), cluster);
        } else {
            cluster.close();
        }
    }
}
