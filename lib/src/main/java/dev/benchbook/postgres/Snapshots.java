package dev.benchbook.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.host.Directories;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Json;
import dev.benchbook.model.Resources;
import dev.benchbook.model.Units;
import dev.benchbook.process.Affinity;
import dev.benchbook.process.Command;
import dev.benchbook.process.Watchdog;
import dev.benchbook.store.StoredFile;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Internal. Data directories that were built once, in a cache from which the least recently used are dropped. */
public final class Snapshots {
    /** Raise it when the way in which a snapshot is made changes. */
    private static final int FORMAT = 2;

    private static final Map<String, String> LOADING = Map.of(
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

    /** The settings that decide what gets stored. They would do nothing to data that had been loaded without them. */
    private static final Set<String> SHAPING = Set.of(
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

    /** What an entry's data was like when it was built. {@code listing} is a hash of each file's name, size and time. */
    private record Manifest(Instant built, String listing) {}

    public Snapshots(Journal journal) {
        this(
                journal,
                Directories.own("datasets"),
                Units.parseSize(requireNonNullElse(System.getenv("BENCHBOOK_CACHE_LIMIT"), "20GB")));
    }

    Snapshots(Journal journal, Path cache, long limit) {
        this.journal = journal;
        this.cache = cache;
        this.limit = limit;
    }

    /** What was built before the run began is too old if the dataset is not repeatable, or if all is to be rebuilt. */
    public Snapshots forRun(Instant runBegan, boolean rebuildAll) {
        began = runBegan;
        rebuild = rebuildAll;
        return this;
    }

    /** An empty cluster, as this very build makes it. */
    public Path base(Installation installation, List<String> options) {
        return obtain(List.of(options), true, installation, cluster -> {
            cluster.initialise(options);
            cluster.start(LOADING, Affinity.ANYWHERE);
            if (installation.canPrewarm()) {
                cluster.runScript(Sql.text("begin-dataset"), 1, "add pg_prewarm");
            }
            vacuum(cluster);
        });
    }

    /**
     * A dataset, as this very build makes it.
     *
     * @param settings those of the server that is to run on it
     * @param building is run if the dataset has to be built first
     */
    public Path of(
            Installation installation,
            List<String> options,
            Map<String, String> settings,
            Dataset dataset,
            Runnable building) {
        Path base = base(installation, options);
        if (dataset.recipe().isEmpty()) {
            return base;
        }
        Map<String, String> loading = new TreeMap<>(settings);
        loading.keySet().retainAll(SHAPING);
        loading.putAll(LOADING);
        return obtain(List.of(options, loading, dataset.recipe()), dataset.repeatable(), installation, cluster -> {
            building.run();
            cluster.restore(base);
            cluster.start(loading, Affinity.ANYWHERE);
            dataset.loader().load(cluster);
            vacuum(cluster);
            dataset.afterVacuum().load(cluster);
        });
    }

    private static void vacuum(Cluster cluster) {
        cluster.runScript(Sql.text("vacuum"), 1, "vacuum the dataset");
    }

    private Path obtain(Object key, boolean repeatable, Installation installation, Dataset.Loader make) {
        Path entry = cache.resolve("v" + FORMAT + "-"
                + Json.fingerprint(
                        List.of(Resources.version(), installation.build().hash(), key)));
        Instant oldest = rebuild || !repeatable ? began : Instant.MIN;
        try {
            if (inUse.add(entry)) {
                boolean isNew = !isSound(entry, oldest);
                if (isNew) {
                    build(entry, oldest, installation, make);
                }
                Files.setLastModifiedTime(entry, FileTime.from(Instant.now()));
                if (isNew) {
                    evict();
                }
            }
        } catch (IOException | SQLException e) {
            throw new BenchbookException("Could not build the dataset: " + e.getMessage(), e);
        }
        return entry.resolve("data");
    }

    /** Whether the entry is there, new enough, and as it was built. */
    private static boolean isSound(Path entry, Instant oldest) {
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

    /** The entry appears by a rename, after a sync. Another node may have been quicker, and then its entry stays. */
    private void build(Path entry, Instant oldest, Installation installation, Dataset.Loader make)
            throws IOException, SQLException {
        try (Cluster cluster = new Cluster(journal, installation, Directories.scratch());
                Journal.Scratch draft = journal.scratch(cache)) {
            try {
                make.load(cluster);
                cluster.runScript(Sql.text("end-dataset"), 1, "finish the dataset");
                cluster.stop();
                cluster.run(cluster.tool("pg_resetwal").with(cluster.data()), "drop the spare write-ahead log");
            } catch (BenchbookException | SQLException e) {
                cluster.requireRoom(String.valueOf(e.getMessage()));
                throw e;
            }
            Path fresh = Files.createDirectory(draft.path().resolve("entry"));
            bulk(
                    Command.of("cp", "-R", "--preserve=mode", "--reflink=auto", cluster.data(), fresh.resolve("data")),
                    "put the dataset in the cache. BENCHBOOK_HOME can name a folder with more room");
            bulk(Command.of("rm", "-rf", cluster.data()), "remove the first copy of the dataset");
            bulk(Command.of("sync", "--file-system", fresh), "sync the dataset");
            StoredFile.write(
                    fresh.resolve("manifest.json"), new Manifest(Instant.now(), listing(fresh.resolve("data"))));
            if (!isSound(entry, oldest)) {
                entry.toFile().renameTo(draft.path().resolve("old").toFile());
                Files.move(fresh, entry, StandardCopyOption.ATOMIC_MOVE);
            }
        }
    }

    private void bulk(Command command, String task) {
        command.within(Watchdog.BULK).run(journal).orFail(task);
    }

    /** What the running experiment needs stays, even above the limit. */
    private void evict() {
        long total = 0;
        List<File> newestFirst = Arrays.stream(requireNonNullElse(
                        cache.toFile().listFiles((_, name) -> name.matches("v\\d+-.*")), new File[0]))
                .sorted(Comparator.comparingLong(File::lastModified).reversed())
                .toList();
        for (File entry : newestFirst) {
            total += bytes(entry.toPath());
            if (total > limit && !inUse.contains(entry.toPath())) {
                try (Journal.Scratch bin = journal.scratch(cache)) {
                    entry.renameTo(bin.path().resolve("old").toFile()); // so that a half-removed entry is never found
                }
            }
        }
    }

    /** The bytes that a folder takes on disk. */
    public static long bytes(Path folder) {
        String kilobytes = Command.of("du", "-sk", folder).attempt().output().split("\\s")[0];
        return kilobytes.matches("\\d+") ? Long.parseLong(kilobytes) * Units.KB : 0;
    }
}
