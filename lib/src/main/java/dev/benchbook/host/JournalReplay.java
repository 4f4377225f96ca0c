package dev.benchbook.host;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.process.Libc;
import dev.benchbook.store.StoredFile;
import dev.benchbook.text.Json;
import dev.benchbook.text.QuietFiles;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;

/** Internal. Replays the journals of owners that have died. */
public final class JournalReplay {
    private JournalReplay() {}

    /** The entry point for {@link RecoveryWatcher}: replays one journal whose owner has exited or released it. */
    public static void main(String[] arguments) {
        replay(Path.of(arguments[0]), true);
    }

    /** Undoes the changes that this user's dead processes left on this machine. Returns a line for each. */
    public static List<String> restore() {
        Libc.requireLinux();
        File[] journals = Directories.own("journals")
                .toFile()
                .listFiles((_, name) -> name.startsWith(machine()) && name.endsWith(".json"));
        return Arrays.stream(requireNonNullElse(journals, new File[0]))
                .sorted(Comparator.reverseOrder())
                .flatMap(journal -> replay(journal.toPath(), false).stream())
                .toList();
    }

    /**
     * The name starts with a machine ID: machines may share a home directory, and each replays only its own journals.
     */
    static Path newJournalFile() {
        Libc.requireLinux();
        return Directories.own("journals")
                .resolve(machine() + "-" + System.currentTimeMillis() + "-" + UUID.randomUUID() + ".json");
    }

    static String machine() {
        return Json.fingerprint(List.of(
                QuietFiles.read(Path.of("/etc/machine-id")).orElse(""),
                QuietFiles.read(Path.of("/proc/sys/kernel/hostname")).orElse("")));
    }

    /** The kernel's boot ID, which is unique to this boot. */
    public static String boot() {
        return QuietFiles.read(Path.of("/proc/sys/kernel/random/boot_id")).orElse("");
    }

    @SuppressWarnings("try") // the lock is held, not used
    private static List<String> replay(Path file, boolean abandoned) {
        List<String> done = new ArrayList<>();
        try (FileChannel guard = FileChannel.open(
                        file.resolveSibling("replay.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                FileLock lock = guard.lock()) {
            Journal.Content content = StoredFile.read(file, Journal.Content.class);
            boolean sameBoot = content.boot().equals(boot());
            if (sameBoot && !abandoned && content.owner().alive()) {
                return done;
            }
            undoAll(file, content, sameBoot, done);
        } catch (NoSuchFileException e) {
            return done; // its watcher has already replayed it
        } catch (IOException e) {
            done.add("FAILED: cannot replay " + file + " (" + e.getMessage()
                    + "). Take back what it lists by hand, and delete it.");
        }
        return done;
    }

    /** Undoes the entries in reverse. The file is rewritten after each, so that an interrupted replay can resume. */
    private static void undoAll(Path file, Journal.Content content, boolean sameBoot, List<String> done)
            throws IOException {
        List<Undo> remaining = new ArrayList<>(content.pending());
        Runnable save = () -> {
            try {
                StoredFile.write(file, new Journal.Content(content.boot(), content.owner(), remaining));
            } catch (IOException e) {
                // The disk may be full of the directories that are about to be removed, so continue.
            }
        };
        for (int i = remaining.size() - 1; i >= 0; i--) {
            int at = i;
            Undo undo = remaining.get(at);
            try {
                if (sameBoot || undo.outlastsBoot()) {
                    undo.applyOnce(exact -> {
                        remaining.set(at, exact);
                        save.run();
                    });
                    done.add(undo.toString());
                }
                remaining.remove(at);
                save.run();
            } catch (BenchbookException e) {
                done.add("FAILED: " + e.getMessage());
            }
        }
        if (remaining.isEmpty()) {
            Files.delete(file);
            StoredFile.removeDrafts(requireNonNull(file.getParent()), String.valueOf(file.getFileName()));
        }
    }
}
