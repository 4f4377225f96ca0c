package dev.benchbook.postgres;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.process.Account;
import dev.benchbook.process.Command;
import dev.benchbook.process.ProcessOwner;
import dev.benchbook.process.Watchdog;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** A data directory that was copied from a snapshot with its modification times, so that what a server wrote to it can be told. */
record DataCopy(Path copy, Path snapshot) {
    /**
     * Makes the copy equal to the snapshot. Of an earlier copy, only the files that have changed are replaced. It uses reflinks where
     * the file system has them, and keeps sparse files sparse.
     */
    Command.Finished update(ProcessOwner owner) {
        if (Files.exists(copy)) {
            // So that the servers' account cannot swap a directory for a link meanwhile.
            Account.takeFromServers(copy);
            try {
                removeChanges();
            } catch (IOException | UncheckedIOException e) {
                throw new BenchbookException(
                        "Could not restore the data in " + copy + ": " + e + ". Check that disk.", e);
            }
        }
        return Command.of("cp", "-RT", "--update", "--preserve=mode,timestamps", "--reflink=auto", snapshot, copy)
                .within(Watchdog.BULK)
                .run(owner);
    }

    /** Removes all that the snapshot does not have in the same type, size and modification time. It follows no link. */
    private void removeChanges() throws IOException {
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
