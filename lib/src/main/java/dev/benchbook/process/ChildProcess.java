package dev.benchbook.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Consumer;

/** Internal. A running child process. Closing terminates it. */
public record ChildProcess(Process process, Pid pid, ProcessOwner.Lease lease) implements AutoCloseable {
    /** Waits for the process to exit, passing each output line to {@code lines} as it arrives. */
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
