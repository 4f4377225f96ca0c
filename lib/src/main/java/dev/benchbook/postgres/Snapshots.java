package dev.benchbook.postgres;

import dev.benchbook.host.Directories;
import dev.benchbook.host.DirectoryCache;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.process.Affinity;
import dev.benchbook.process.Command;
import dev.benchbook.process.Watchdog;
import dev.benchbook.store.StoredFile;
import dev.benchbook.text.Json;
import dev.benchbook.text.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Internal. An LRU cache of prebuilt data directories. */
public final class Snapshots {
    /** Increment this whenever the way that snapshots are built changes. */
    private static final int FORMAT = 5;

    private static final Map<String, String> LOAD_SETTINGS = Map.of(
            "fsync",
            "off",
            "full_page_writes",
            "off",
            "wal_level",
            "minimal",
            "max_wal_senders",
            "0",
            "autovacuum",
            "off",
            "maintenance_work_mem",
            "256MB");

    /**
     * The settings that affect the stored data. They must be set during loading, as they have no effect on it later.
     */
    private static final Set<String> AFFECTING_DATA = Set.of(
            "default_toast_compression",
            "default_table_access_method",
            "default_statistics_target",
            "default_text_search_config",
            "timezone",
            "datestyle");

    private final Journal journal;
    private final Path cache;
    private final long limit;
    private final Set<Path> inUse = new HashSet<>();
    private Instant began = Instant.now();
    private boolean rebuild;

    /** A cache entry's state when it was built. {@code listing} is a hash of each file's name, size and mtime. */
    private record Manifest(Instant built, String listing) {}

    public static Snapshots inHome(Journal journal) {
        return new Snapshots(journal, Directories.own("datasets"), DirectoryCache.configuredLimit());
    }

    Snapshots(Journal journal, Path cache, long limit) {
        this.journal = journal;
        this.cache = cache;
        this.limit = limit;
    }

    /**
     * Treats entries built before {@code runBegan} as stale if {@code rebuildAll} is set or they are not repeatable.
     */
    public Snapshots forRun(Instant runBegan, boolean rebuildAll) {
        began = runBegan;
        rebuild = rebuildAll;
        return this;
    }

    /** The data directory of an empty cluster, created by this exact build. */
    public Path base(Installation installation, List<String> options) {
        return obtain(List.of(options), true, installation, cluster -> {
            cluster.initialise(options);
            cluster.start(LOAD_SETTINGS, Affinity.ANYWHERE);
            prepareDatabase(cluster);
        });
    }

    /** Does what a new database needs before it is loaded. */
    static void prepareDatabase(Cluster cluster) {
        if (cluster.installation().canPrewarm()) {
            cluster.runScript(Sql.text("begin-dataset"), 1, "add pg_prewarm");
        }
        cluster.runScript(Sql.text("vacuum-catalogs"), 1, "vacuum the catalogs");
    }

    /**
     * The data directory of a dataset, created by this exact build.
     *
     * @param settings the settings of the server that will run on it
     * @param onBuild called on a cache miss, before the dataset is built
     */
    public Path of(
            Installation installation,
            List<String> options,
            Map<String, String> settings,
            Dataset dataset,
            Runnable onBuild) {
        Path base = base(installation, options);
        if (dataset.recipe().isEmpty()) {
            return base;
        }
        Map<String, String> loading = new TreeMap<>(settings);
        loading.keySet().retainAll(AFFECTING_DATA);
        loading.putAll(LOAD_SETTINGS);
        // Some extensions cannot be created unless they are preloaded.
        loading.putAll(ServerModule.otherPreloads(settings));
        return obtain(List.of(options, loading, dataset.recipe()), dataset.repeatable(), installation, cluster -> {
            onBuild.run();
            cluster.restore(base);
            cluster.madeWith(options);
            cluster.start(loading, Affinity.ANYWHERE);
            dataset.loader().load(cluster);
            cluster.runScript(Sql.text("vacuum"), 1, "vacuum the dataset");
            analyzeAlike(cluster);
            dataset.afterVacuum().load(cluster);
        });
    }

    /** A build that the library cannot be compiled for keeps the sample that it has drawn itself. */
    private void analyzeAlike(Cluster cluster) {
        try {
            cluster.provide(ServerModule.sessionLibrary("seed", cluster.installation(), journal), "seed");
        } catch (BenchbookException e) {
            return;
        }
        cluster.runScript(Sql.text("analyze-alike"), 1, "analyze the dataset");
    }

    private Path obtain(Object key, boolean repeatable, Installation installation, Dataset.Loader make) {
        Path entry = cache.resolve("v" + FORMAT + "-"
                + Json.fingerprint(
                        List.of(Resources.version(), installation.build().hash(), key)));
        Instant oldest = rebuild || !repeatable ? began : Instant.MIN;
        try {
            if (inUse.add(entry)) {
                boolean isNew = !isValid(entry, oldest);
                if (isNew) {
                    build(entry, oldest, installation, make);
                }
                Files.setLastModifiedTime(entry, FileTime.from(Instant.now()));
                if (isNew) {
                    new DirectoryCache(cache, limit).evict(inUse, journal);
                }
            }
        } catch (IOException | SQLException e) {
            throw new BenchbookException("Could not build the dataset: " + e.getMessage(), e);
        }
        return entry.resolve("data");
    }

    /** Whether the entry exists, is recent enough, and is unmodified since it was built. */
    private static boolean isValid(Path entry, Instant oldest) {
        try {
            Manifest manifest = StoredFile.read(entry.resolve("manifest.json"), Manifest.class);
            return !manifest.built().isBefore(oldest) && manifest.listing().equals(listing(entry.resolve("data")));
        } catch (IOException | UncheckedIOException e) {
            return false;
        }
    }

    private static String listing(Path data) throws IOException {
        try (Stream<Path> files = Files.walk(data)) {
            return Json.fingerprint(files.sorted()
                    .map(file -> data.relativize(file)
                            + (Files.isDirectory(file)
                                    ? "/"
                                    : " " + file.toFile().length() + " "
                                            + file.toFile().lastModified()))
                    .toList());
        }
    }

    /**
     * Publishes the entry by an atomic rename after a sync. If another node has published a valid one, that is kept.
     */
    private void build(Path entry, Instant oldest, Installation installation, Dataset.Loader make)
            throws IOException, SQLException {
        try (Cluster cluster = Cluster.create(journal, installation, Directories.scratch());
                Journal.Scratch staging = journal.scratch(cache)) {
            try {
                make.load(cluster);
                cluster.runScript(Sql.text("end-dataset"), 1, "finish the dataset");
                cluster.stop();
                cluster.run(cluster.tool("pg_resetwal").with(cluster.data()), "drop the spare write-ahead log");
            } catch (BenchbookException | SQLException e) {
                cluster.requireRoom(String.valueOf(e.getMessage()));
                throw e;
            }
            Path fresh = Files.createDirectory(staging.path().resolve("entry"));
            bulk(
                    Command.of("cp", "-R", "--preserve=mode", "--reflink=auto", cluster.data(), fresh.resolve("data")),
                    "put the dataset in the cache. BENCHBOOK_HOME can name a folder with more room");
            bulk(Command.of("rm", "-rf", cluster.data()), "remove the first copy of the dataset");
            bulk(Command.of("sync", "--file-system", fresh), "sync the dataset");
            StoredFile.write(
                    fresh.resolve("manifest.json"), new Manifest(Instant.now(), listing(fresh.resolve("data"))));
            if (!isValid(entry, oldest)) {
                entry.toFile().renameTo(staging.path().resolve("old").toFile());
                Files.move(fresh, entry, StandardCopyOption.ATOMIC_MOVE);
            }
        }
    }

    private void bulk(Command command, String task) {
        command.within(Watchdog.BULK).run(journal).orFail(task);
    }
}
