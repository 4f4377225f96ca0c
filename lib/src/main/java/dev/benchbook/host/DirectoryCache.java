package dev.benchbook.host;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.process.Command;
import dev.benchbook.text.Units;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Internal. A directory whose subdirectories are evicted, the least recently used first, above a size in bytes. */
public record DirectoryCache(Path directory, long limit) {
    /** By path and inode, as an entry does not change once it is in place. */
    private static final Map<List<Object>, Long> SIZES = new ConcurrentHashMap<>();

    public static long configuredLimit() {
        return Units.parseSize(requireNonNullElse(System.getenv("BENCHBOOK_CACHE_LIMIT"), "20GB"));
    }

    /** Only names that begin with a version, such as "v2-", are entries. Their modification time is that of their last use. */
    public void evict(Set<Path> inUse, Journal journal) {
        long total = 0;
        List<File> newestFirst = Arrays.stream(requireNonNullElse(
                        directory.toFile().listFiles((_, name) -> name.matches("v\\d+-.*")), new File[0]))
                .sorted(Comparator.comparingLong(File::lastModified).reversed())
                .toList();
        for (File entry : newestFirst) {
            total += sizeOf(entry.toPath());
            if (total > limit && !inUse.contains(entry.toPath())) {
                remove(entry.toPath(), journal);
            }
        }
    }

    /** It is renamed first, so that a half-removed entry is never found. */
    public void remove(Path entry, Journal journal) {
        try (Journal.Scratch trash = journal.scratch(directory)) {
            entry.toFile().renameTo(trash.path().resolve("old").toFile());
        }
    }

    /** The disk usage of a directory, in bytes. */
    public static long bytes(Path directory) {
        String kilobytes = Command.of("du", "-sk", directory).attempt().output().split("\\s")[0];
        return kilobytes.matches("\\d+") ? Long.parseLong(kilobytes) * Units.KB : 0;
    }

    private static long sizeOf(Path entry) {
        try {
            return SIZES.computeIfAbsent(List.of(entry, Files.getAttribute(entry, "fileKey")), _ -> bytes(entry));
        } catch (IOException removedMeanwhile) {
            return 0;
        }
    }
}
