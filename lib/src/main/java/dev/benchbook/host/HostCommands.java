package dev.benchbook.host;

import dev.benchbook.failure.Unavailable;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.process.Command;
import dev.benchbook.process.ProcessOwner;
import dev.benchbook.text.QuietFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;

/** Internal. A user's shell commands that make a change to the machine, succeed while it is in effect, and take it back. */
public record HostCommands(String name, String apply, String verify, String undo) {
    private static String directory() {
        return Path.of("").toAbsolutePath().toString();
    }

    /** Runs the verifying command. */
    public Command.Finished check() {
        return run(verify, directory(), Command::attempt);
    }

    /** Makes the change, unless it is in effect: undoing it would then not leave the machine as it was. */
    public ProcessOwner.Lease change(Journal journal) {
        if (check().status() == 0) {
            return () -> {};
        }
        ProcessOwner.Lease undone = journal.record(new Undo.Shell(name, undo, directory()), () -> {});
        // The journal owns the command, so that one which is cut short has ended before the undoing begins.
        Command.Finished applied = run(apply, directory(), command -> command.run(journal));
        if (applied.status() != 0) {
            try (undone) {
                throw new Unavailable("The command that applies \"" + name + "\" ended with exit status "
                        + applied.status() + ". " + applied.lastLines());
            }
        }
        return undone;
    }

    /** The output goes to a file, since a daemon that the command starts would keep a pipe open. */
    static Command.Finished run(String command, String directory, Function<Command, Command.Finished> runner) {
        try {
            Path log = Files.createTempFile("benchbook", ".log");
            try {
                Command.Finished finished = runner.apply(Command.of("sh", "-c", command)
                        .withOwnEnvironment()
                        .in(Path.of(directory))
                        .logTo(log));
                return new Command.Finished(
                        finished.status(), QuietFiles.read(log).orElse("") + finished.output());
            } finally {
                Files.delete(log);
            }
        } catch (IOException e) {
            throw new BenchbookException("Cannot make a temporary file (" + e + "). Make room for one.", e);
        }
    }
}
