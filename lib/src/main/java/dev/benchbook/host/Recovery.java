package dev.benchbook.host;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Json;
import dev.benchbook.process.Libc;
import dev.benchbook.store.StoredFile;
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
public final class Recovery {
    private Recovery() {}

    /** The watcher's way in: replays one journal, whose owner has let go of it. */
    public static void main(String[] arguments) {
        replay(Path.of(arguments[0]), true);
    }

    /** Takes back what this user's dead processes left on this machine, and says what that was. */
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

    /** A home folder may serve many machines, and each replays only its own journals. */
    static Path newJournalFile() {
        Libc.requireLinux();
        return Directories.own("journals")
                .resolve(machine() + "-" + System.currentTimeMillis() + "-" + UUID.randomUUID() + ".json");
    }

    static String machine() {
        return Json.fingerprint(List.of(
                Host.LOCAL.read("/etc/machine-id").orElse(""),
                Host.LOCAL.read("/proc/sys/kernel/hostname").orElse("")));
    }

    /** Tells this boot of the machine from every other. */
    public static String boot() {
        return Host.LOCAL.read("/proc/sys/kernel/random/boot_id").orElse("");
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
            takeBack(file, content, sameBoot, done);
        } catch (NoSuchFileException e) {
            return done; // its watcher was quicker
        } catch (IOException e) {
            done.add("FAILED: cannot replay " + file + " (" + e.getMessage()
                    + "). Take back what it lists by hand, and delete it.");
        }
        return done;
    }

    /** The file is rewritten after each step, so that a replay that is cut short can be replayed. */
    private static void takeBack(Path file, Journal.Content content, boolean sameBoot, List<String> done)
            throws IOException {
        List<Undo> left = new ArrayList<>(content.pending());
        Runnable save = () -> {
            try {
                StoredFile.write(file, new Journal.Content(content.boot(), content.owner(), left));
            } catch (IOException e) {
                // The disk is full, perhaps of the very folders that are about to be removed.
            }
        };
        for (int i = left.size() - 1; i >= 0; i--) {
            int at = i;
            Undo undo = left.get(at);
            try {
                if (sameBoot || undo.outlastsBoot()) {
                    undo.takeBack(exact -> {
                        left.set(at, exact);
                        save.run();
                    });
                    done.add(undo.toString());
                }
                left.remove(at);
                save.run();
            } catch (BenchbookException e) {
                done.add("FAILED: " + e.getMessage());
            }
        }
        if (left.isEmpty()) {
            Files.delete(file);
            StoredFile.removeDrafts(requireNonNull(file.getParent()), String.valueOf(file.getFileName()));
        }
    }
}
