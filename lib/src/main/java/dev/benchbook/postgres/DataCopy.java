package dev.benchbook.postgres;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A data directory that was copied from a snapshot with its modification times, so that what a server wrote to it can be told. */
record DataCopy(Path copy, Path snapshot) {
    /** Removes all that the snapshot does not have in the same type, size and modification time. It follows no link. */
    void removeChanges() throws IOException {
        List<Path> deepestFirst;
        try (Stream<Path> files = Files.walk(copy)) {
            deepestFirst = files.sorted(Comparator.reverseOrder()).toList();
        }
        for (Path file : deepestFirst) {
            if (!isUnchanged(file)) {
                Files.delete(file);
            }
        }
    }

    private boolean isUnchanged(Path file) throws IOException {
        Path original = snapshot.resolve(copy.relativize(file));
        if (!Files.exists(original, LinkOption.NOFOLLOW_LINKS)) {
            return false;
        }
        BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        BasicFileAttributes before =
                Files.readAttributes(original, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        return now.isDirectory()
                ? before.isDirectory()
                : now.isRegularFile()
                        && now.size() == before.size()
                        && now.lastModifiedTime().equals(before.lastModifiedTime());
    }
}
