package dev.benchbook.host;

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
        File[] journals = Folders.own("journals")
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
        return Folders.own("journals")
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
            List<Undo> failed = new ArrayList<>();
            for (Undo undo : content.pending().reversed()) {
                try {
                    if (sameBoot || undo instanceof Undo.Folder || undo instanceof Undo.Queued) {
                        undo.apply();
                        done.add(undo.toString());
                    }
                } catch (BenchbookException e) {
                    failed.addFirst(undo);
                    done.add("FAILED: " + e.getMessage());
                }
            }
            if (failed.isEmpty()) {
                Files.delete(file);
            } else {
                StoredFile.write(file, new Journal.Content(content.boot(), content.owner(), failed));
            }
        } catch (NoSuchFileException e) {
            return done; // its watcher was quicker
        } catch (IOException e) {
            done.add("FAILED: cannot replay " + file + " (" + e.getMessage()
                    + "). Take back what it lists by hand, and delete it.");
        }
        return done;
    }
}
