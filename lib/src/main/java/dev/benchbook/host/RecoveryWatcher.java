package dev.benchbook.host;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.process.Command;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.Resources;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A shell process that blocks on a pipe from the journal's owner, and replays the journal when the pipe closes. It is
 * detached with setsid and a fork, so it survives a kill of the owner's process group or descendants.
 */
final class RecoveryWatcher implements AutoCloseable {
    private static final int LOCKED = 75;
    private static final String HOLDER = "benchbook-lock " + Directories.lock();

    private final RandomAccessFile pipe;

    private RecoveryWatcher(RandomAccessFile pipe) {
        this.pipe = pipe;
    }

    /** If {@code purpose} is not null, the watcher also takes the machine-wide lock. Empty if that is already held. */
    static Optional<RecoveryWatcher> start(Path journal, @Nullable String purpose) {
        Path fifo = journal.resolveSibling(journal.getFileName() + ".pipe");
        Command.of("mkfifo", "-m", "600", fifo).attempt().orFail("make a pipe beside the undo journal");
        try {
            RandomAccessFile pipe = new RandomAccessFile(fifo.toFile(), "rw");
            Command.Finished started = Command.of(
                            "sh",
                            "-c",
                            Resources.text(RecoveryWatcher.class, "watcher.sh"),
                            "sh",
                            fifo,
                            journal,
                            purpose == null ? "benchbook-watcher" : HOLDER,
                            requireNonNullElse(purpose, ""),
                            Command.java(JournalReplay.class, "-XX:TieredStopAtLevel=1"))
                    .environment("LC_ALL", "C.UTF-8")
                    .attempt();
            Files.delete(fifo);
            if (started.status() != 0) {
                pipe.close();
                if (started.status() == LOCKED) {
                    return Optional.empty();
                }
            }
            started.orFail("start the watcher that cleans up after a crash");
            return Optional.of(new RecoveryWatcher(pipe));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Describes the lock's holder. Reads it from process argv, so that users need no shared file. */
    static String holder() {
        return ProcessHandle.allProcesses()
                .flatMap(process -> QuietFiles.read(Path.of("/proc/" + process.pid() + "/cmdline")).stream()
                        .map(line -> List.of(line.split("\0")))
                        .filter(argv -> argv.indexOf(HOLDER) == 3 && argv.size() > 4)
                        .map(argv -> "the experiment \"" + argv.get(4) + "\" of "
                                + process.info().user().orElse("another user")))
                .findFirst()
                .orElse("an experiment that this account cannot see");
    }

    @Override
    public void close() throws IOException {
        pipe.close();
    }
}
