package dev.benchbook.host;

import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.process.Account;
import dev.benchbook.process.Command;
import dev.benchbook.process.Pid;
import dev.benchbook.process.ProcessOwner;
import dev.benchbook.store.StoredFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Internal. An undo log of the changes that one process has made to the machine. Each entry is on disk before its
 * change is made, and a {@link RecoveryWatcher} undoes any that remain when the process dies.
 */
public final class Journal implements ProcessOwner, AutoCloseable {
    private final Path file;
    private final Pid owner = Pid.self();
    private final List<Entry> pending = new ArrayList<>();
    private final RecoveryWatcher watcher;
    private boolean closed;

    /** The file's content. Host settings and PIDs are valid only in the boot that {@code boot} identifies. */
    record Content(String boot, Pid owner, List<Undo> pending) {}

    private Journal(Path file, RecoveryWatcher watcher) {
        this.file = file;
        this.watcher = watcher;
    }

    public static Journal open() {
        Path file = JournalReplay.newJournalFile();
        return new Journal(file, RecoveryWatcher.start(file, null).orElseThrow());
    }

    /**
     * Opens a journal that also holds the machine-wide lock, until its last change has been undone.
     *
     * @param waiting called repeatedly with a line for the user, while waiting for the lock
     */
    public static Journal openAlone(String purpose, MachineQueue place, Consumer<String> waiting)
            throws InterruptedException {
        Path file = JournalReplay.newJournalFile();
        RecoveryWatcher watcher = new MachineWait(place, waiting).until(() -> RecoveryWatcher.start(file, purpose));
        JournalReplay.restore();
        return new Journal(file, watcher);
    }

    /** One entry of the journal. Closing it undoes the change. */
    final class Entry implements Lease {
        private Undo undo;

        private Entry(Undo undo) {
            this.undo = undo;
        }

        /** Replaces the entry's undo action. */
        void replace(Undo other) {
            synchronized (Journal.this) {
                undo = other;
                saveIfPossible();
            }
        }

        @Override
        public void close() {
            synchronized (Journal.this) {
                if (pending.contains(this)) {
                    undo.applyOnce(this::replace);
                    pending.remove(this);
                    saveIfPossible();
                }
            }
        }
    }

    /** Writes the undo action to the journal, and then makes the change. */
    synchronized Entry record(Undo undo, Runnable change) {
        requireOpen();
        Entry entry = new Entry(undo);
        pending.add(entry);
        try {
            save();
            change.run();
        } catch (RuntimeException e) {
            try (entry) {
                throw e;
            }
        }
        return entry;
    }

    /** Throws if the journal is closed. Another thread closes it when the process is told to terminate. */
    public synchronized void requireOpen() {
        Require.that(!closed, "The experiment has been stopped. Finished rounds are kept; run() finishes this run.");
    }

    @Override
    public Lease adopt(Pid pid, int signal) {
        return record(new Undo.Started(pid, signal, Instant.now().getEpochSecond()), () -> {});
    }

    /**
     * The list is a file beside the journal. It is appended to between slices, so it is not synced: it only has to
     * survive this process's death.
     */
    @Override
    public Register register() {
        Path list = file.resolveSibling(file.getFileName() + "." + UUID.randomUUID() + ".pids");
        Lease lease = record(new Undo.Frozen(list.toString(), JournalReplay.boot()), () -> {});
        return new Register() {
            @Override
            public void add(List<Pid> pids) {
                synchronized (Journal.this) {
                    requireOpen();
                    try {
                        Files.write(
                                list,
                                pids.stream()
                                        .map(pid -> pid.number() + " " + pid.startTicks())
                                        .toList(),
                                StandardOpenOption.CREATE,
                                StandardOpenOption.APPEND);
                    } catch (IOException e) {
                        throw unwritable(e);
                    }
                }
            }

            @Override
            public void close() {
                lease.close();
            }
        };
    }

    /** Marks a command that is about to run. Closing the lease kills whatever it has left running, daemons included. */
    public Lease mark(Command command) {
        String value = UUID.randomUUID().toString();
        return record(new Undo.Marked(value), () -> command.environment(Undo.Marked.VARIABLE, value));
    }

    /** Records Slurm jobs that are about to be submitted under this name. Closing the lease cancels any that remain. */
    public Lease queued(String name, @Nullable String clusters) {
        return record(new Undo.Queued(name, clusters), () -> {});
    }

    /** Records a directory that is about to be written to, so that partial files are removed from it after a kill. */
    public void writingTo(Path folder) {
        record(new Undo.Drafts(folder.toString()), () -> {});
    }

    /** A scratch directory. Closing removes it. */
    public record Scratch(Path path, Lease lease) implements AutoCloseable {
        @Override
        public void close() {
            lease.close();
        }
    }

    /**
     * Creates a directory with a random name and mode 700, or 711 under root so that the servers' account can traverse
     * it.
     */
    public Scratch scratch(Path parent) {
        try {
            Path path = parent.toRealPath().resolve("benchbook-" + UUID.randomUUID());
            return new Scratch(
                    path,
                    record(
                            new Undo.Folder(path.toString()),
                            () -> Command.of(
                                            "mkdir", "-m", Account.forServers().isPresent() ? "711" : "700", "--", path)
                                    .attempt()
                                    .orFail("make a folder in " + parent)));
        } catch (IOException e) {
            throw new BenchbookException(
                    "There is no folder " + parent + ". Set BENCHBOOK_SCRATCH to one with room for the data.", e);
        }
    }

    private void saveIfPossible() {
        try {
            save();
        } catch (BenchbookException e) {
            // The disk is full. That must not prevent an undo, and closing removes the file.
        }
    }

    private void save() {
        try {
            StoredFile.write(
                    file,
                    new Content(
                            JournalReplay.boot(),
                            owner,
                            pending.stream().map(entry -> entry.undo).toList()));
        } catch (IOException e) {
            throw unwritable(e);
        }
    }

    private BenchbookException unwritable(IOException cause) {
        return new BenchbookException(
                "Cannot write the undo journal " + file + " (" + cause.getMessage()
                        + "), so nothing more is changed. Make room there.",
                cause);
    }

    /** Undoes all remaining changes in reverse order. Thread-safe. Nothing can be recorded afterwards. */
    @Override
    public synchronized void close() {
        if (!closed) {
            closed = true;
            try (watcher) {
                List.copyOf(pending).reversed().forEach(Entry::close);
                Files.deleteIfExists(file);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
