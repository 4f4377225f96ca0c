package dev.benchbook.system.service;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.failure.Require;
import dev.benchbook.model.SystemSpec;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.text.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Internal. A server's argv, and the shell command that succeeds once it is ready. */
@JsonTypeName("Service")
public record ServiceSpec(List<String> command, String ready) implements SystemSpec {
    static final String PORT = "port";
    static final String SOCKET = "socket";
    static final String DIRECTORY = "dir";
    static final List<String> OWN_PARAMETERS = List.of(PORT, SOCKET, DIRECTORY);

    public ServiceSpec {
        ProgramSpec.of(command, false); // which refuses what cannot be a command
        Require.that(
                ready.indexOf(0) < 0,
                "The check of readiness has a NUL character, which no command can hold. Take it out.");
    }

    /** The server as a program with these parameters. */
    ProgramSpec server(Map<String, String> parameters) {
        return ProgramSpec.of(command, false).withParameters(parameters);
    }

    ProgramSpec check(Map<String, String> parameters) {
        return ProgramSpec.of(List.of(ready), true).withParameters(parameters);
    }

    /** Whether it is told where to listen, so that several can be up at once. */
    boolean listensWhereTold() {
        return Stream.of(PORT, SOCKET).anyMatch(server(Map.of())::mentions);
    }

    @Override
    public List<Part> recipe() {
        return List.of(new Part("Service", Json.write(command)), new Part("Ready when", ready));
    }

    @Override
    public Optional<String> describe() {
        return Optional.of(server(Map.of()).describe());
    }

    @Override
    public boolean hasParameter(String name) {
        return server(Map.of()).mentions(name);
    }

    @Override
    public boolean namesCode() {
        return true;
    }
}
