package dev.benchbook.load.query;

import dev.benchbook.host.PageCache;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.Evidence;
import dev.benchbook.postgres.Sql;
import dev.benchbook.system.postgres.SqlServer;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;

/** Takes a server's data out of its shared buffers, by a restart, and out of the page cache. */
final class ColdCaches {
    /** The files of the catalog have smaller numbers. Every new session reads some of those. */
    private static final long FIRST_USER_FILE = 16384;

    private final SqlServer server;
    private final long blocksUsed;

    private ColdCaches(SqlServer server, long blocksUsed) {
        this.server = server;
        this.blocksUsed = blocksUsed;
    }

    /** The sessions that have used the data must have ended. */
    static ColdCaches empty(SqlServer server) {
        server.awaitDisconnects();
        ColdCaches caches = new ColdCaches(server, blocksUsed(server));
        server.restart();
        files(server.cluster().data()).forEach(PageCache::evict);
        return caches;
    }

    private static long blocksUsed(SqlServer server) {
        return Long.parseLong(Sql.rows(server.connection(), Sql.text("blocks-used"))
                .getFirst()
                .getFirst());
    }

    private static List<Path> files(Path directory) {
        try (Stream<Path> files =
                Files.find(directory, Integer.MAX_VALUE, (_, attributes) -> attributes.isRegularFile())) {
            return files.toList();
        } catch (IOException e) {
            throw new BenchbookException("Cannot list the server's files (" + e + "). Check that disk.", e);
        }
    }

    List<Evidence> evidence() {
        List<Path> data = files(server.cluster().data().resolve("base")).stream()
                .filter(file ->
                        NumberUtils.toLong(String.valueOf(file.getFileName()).replaceFirst("[._].*", ""))
                                >= FIRST_USER_FILE)
                .toList();
        long resident = data.stream().mapToLong(PageCache::residentBytes).sum();
        String all = Units.size(
                data.stream().mapToLong(file -> file.toFile().length()).sum());
        long used = blocksUsed(server) - blocksUsed;
        return List.of(
                Evidence.of(
                        "shared buffers",
                        "none of the data",
                        "restarted, and " + (used == 0 ? "no block" : used + " blocks") + " read since",
                        used == 0),
                Evidence.of(
                        "page cache",
                        "none of the data",
                        resident == 0
                                ? "none of " + all
                                : Units.size(resident) + " of " + all
                                        + ". Set BENCHBOOK_SCRATCH to a folder on a disk, not on tmpfs",
                        resident == 0));
    }
}
