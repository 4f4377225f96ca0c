package dev.benchbook.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Consumer;

/** Internal. A running program. Closing ends it. */
public record ChildProcess(Process process, Pid pid, ProcessOwner.Lease lease) implements AutoCloseable {
    /** Waits for its end, and passes on each line of its output as it comes. */
    public Command.Finished await(Consumer<String> lines) {
        StringBuilder output = new StringBuilder();
        process.inputReader(UTF_8).lines().forEach(line -> {
            lines.accept(line);
            output.append(line).append('\n');
        });
        return new Command.Finished(process.onExit().join().exitValue(), output.toString());
    }

    @Override
    public void close() {
        lease.close();
    }
}
