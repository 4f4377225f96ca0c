package dev.benchbook.host;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.model.Resources;
import dev.benchbook.process.Command;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A shell that sleeps on a pipe from the journal's owner, and replays the journal when the pipe closes. It is in a
 * session of its own and is nobody's child, so what kills the owner's group or its descendants spares it.
 */
final class RecoveryWatcher implements AutoCloseable {
    private static final int LOCKED = 75;
    private static final String HOLDER = "benchbook-lock";

    private final RandomAccessFile pipe;

    private RecoveryWatcher(RandomAccessFile pipe) {
        this.pipe = pipe;
    }

    /** With a purpose, the watcher takes the machine's lock, and there is none if somebody has that. */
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
                            Command.java(Recovery.class, "-XX:TieredStopAtLevel=1"))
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

    /** Who has the lock. It is read from the process list, so there is no file that users would have to share. */
    static String holder() {
        return ProcessHandle.allProcesses()
                .flatMap(process -> Host.LOCAL.read("/proc/" + process.pid() + "/cmdline").stream()
                        .map(line -> List.of(line.split("\0")))
                        .filter(words -> words.indexOf(HOLDER) == 3 && words.size() > 4)
                        .map(words -> "the experiment \"" + words.get(4) + "\" of "
                                + process.info().user().orElse("another user")))
                .findFirst()
                .orElse("an experiment that this account cannot see");
    }

    @Override
    public void close() throws IOException {
        pipe.close();
    }
}
