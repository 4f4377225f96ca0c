package dev.benchbook.postgres;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.host.Folders;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Json;
import dev.benchbook.model.Units;
import dev.benchbook.process.Command;
import dev.benchbook.process.Placing;
import java.io.File;
import java.io.IOException;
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
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Internal. Data directories that were built once, in a cache from which the least recently used are dropped. */
public final class Snapshots {
    /** Raise it when the way in which a snapshot is made changes. */
    private static final int FORMAT = 1;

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
            "256MB",
            "max_wal_size",
            "256MB");
    private static final Pattern LAYOUT = Pattern.compile(
            "(?m)^(pg_control version|Catalog version|Maximum|Database block|Blocks per|WAL block|Bytes per|Size of|Float8).*");

    private final Journal journal;
    private final Path cache;
    private final long limit;
    private final Set<Path> inUse = new HashSet<>();

    public Snapshots(Journal journal) {
        this(
                journal,
                Folders.own("datasets"),
                Units.parseSize(requireNonNullElse(System.getenv("BENCHBOOK_CACHE_LIMIT"), "20GB")));
    }

    Snapshots(Journal journal, Path cache, long limit) {
        this.journal = journal;
        this.cache = cache;
        this.limit = limit;
    }

    /** An empty cluster, as this very build makes it. */
    public Path base(Installation installation, List<String> options) {
        return obtain(List.of(installation.build().hash(), options), installation, cluster -> {
            cluster.initialise(options);
            cluster.start(LOADING, Placing.ANYWHERE);
            cluster.runScript(Sql.text("begin-dataset"), 1, "add pg_prewarm. Install PostgreSQL's contrib package");
            vacuum(cluster);
        });
    }

    /**
     * A dataset, shared by all builds that have the same catalog and page layout.
     *
     * @param building is run if the dataset has to be built first
     */
    public Path of(Installation installation, List<String> options, Dataset dataset, Runnable building) {
        Path base = base(installation, options);
        if (dataset.recipe().isEmpty()) {
            return base;
        }
        List<String> layout = LAYOUT.matcher(Command.of(installation.program("pg_controldata"), base)
                        .attempt()
                        .orFail("read the cluster's layout"))
                .results()
                .map(MatchResult::group)
                .toList();
        return obtain(List.of(layout, options, dataset.recipe()), installation, cluster -> {
            building.run();
            cluster.restore(base);
            cluster.start(LOADING, Placing.ANYWHERE);
            dataset.loader().load(cluster);
            vacuum(cluster);
            dataset.afterVacuum().load(cluster);
        });
    }

    private static void vacuum(Cluster cluster) {
        cluster.runScript(Sql.text("vacuum"), 1, "vacuum the dataset");
    }

    private Path obtain(Object key, Installation installation, Dataset.Loader make) {
        Path entry = cache.resolve("v" + FORMAT + "-" + Json.fingerprint(key));
        inUse.add(entry);
        try {
            boolean isNew = !Files.isDirectory(entry);
            if (isNew) {
                build(entry, installation, make);
            }
            Files.setLastModifiedTime(entry, FileTime.from(Instant.now()));
            if (isNew) {
                evict();
            }
        } catch (IOException | SQLException e) {
            throw new BenchbookException("Could not build the dataset: " + e.getMessage(), e);
        }
        return entry;
    }

    /** The entry appears by a rename, after a sync, so one that exists is whole. */
    private void build(Path entry, Installation installation, Dataset.Loader make) throws IOException, SQLException {
        try (Cluster cluster = new Cluster(journal, installation, Folders.scratch());
                Journal.Scratch draft = journal.scratch(cache)) {
            make.load(cluster);
            cluster.runScript(Sql.text("end-dataset"), 1, "finish the dataset");
            cluster.stop();
            cluster.tool("pg_resetwal").with(cluster.data()).run(journal).orFail("drop the spare write-ahead log");
            Path copy = draft.path().resolve("data");
            Command.of("cp", "-R", "--preserve=mode", "--reflink=auto", cluster.data(), copy)
                    .run(journal)
                    .orFail("put the dataset in the cache. BENCHBOOK_HOME can name a folder with more room");
            Command.of("rm", "-rf", cluster.data()).run(journal).orFail("remove the first copy of the dataset");
            Command.of("sync", "--file-system", copy).run(journal).orFail("sync the dataset");
            if (!Files.isDirectory(entry)) {
                Files.move(copy, entry, StandardCopyOption.ATOMIC_MOVE);
            }
        }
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
