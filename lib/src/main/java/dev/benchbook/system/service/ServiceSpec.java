package dev.benchbook.system.service;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.benchbook.failure.Require;
import dev.benchbook.model.SystemSpec;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.system.program.ProgramFiles;
import dev.benchbook.text.Call;
import dev.benchbook.text.Spelling;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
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

    /** The server as it was written, with these parameters. */
    ProgramSpec server(Map<String, String> parameters) {
        return ProgramSpec.of(command, false).withParameters(parameters);
    }

    /** The same as it is started, in a directory that is not the notebook's. */
    ProgramSpec serverIn(Path directory, Map<String, String> parameters) {
        List<String> argv = server(parameters).argv();
        return new ProgramSpec(
                IntStream.range(0, argv.size())
                        .mapToObj(i -> withFullPath(argv.get(i), i > 0))
                        .toList(),
                false,
                parameters,
                new ProgramSpec.Input(directory.toString(), "", ""),
                ProgramSpec.Steps.NONE,
                server(parameters).output());
    }

    /** A bare name may be a program on the path if it comes first, and a subcommand if it is a folder's. */
    private static String withFullPath(String word, boolean isArgument) {
        int start = word.startsWith("-") ? word.indexOf('=') + 1 : 0;
        File file = new File(word.substring(start));
        boolean named = word.indexOf('/', start) >= 0 ? file.exists() : isArgument && file.isFile();
        return named && !file.isAbsolute() ? word.substring(0, start) + file.getAbsolutePath() : word;
    }

    /** A hash of the files and folders outside its own directory that the command names. */
    String files(Map<String, String> parameters) {
        return ProgramFiles.fingerprint(serverIn(Path.of("/nonexistent"), parameters));
    }

    /** Throws if an option has a {name} that would reach the server as it stands. A word with a space may be a script, whose braces are its own. */
    void requireValues(Set<String> given) {
        List<String> known =
                Stream.concat(given.stream(), OWN_PARAMETERS.stream()).toList();
        ProgramSpec.placeholders(command.stream().filter(word -> !word.contains(" ")))
                .forEach(name -> Require.that(
                        known.contains(name),
                        "The service's command has {" + name + "}, which has no value."
                                + Spelling.suggestion(name, known)
                                + " Give it one with sweep(...), or with param(...) on the client."));
    }

    ProgramSpec check(Map<String, String> parameters) {
        return ProgramSpec.of(List.of(ready), true).withParameters(parameters);
    }

    /** Whether it is told where to listen, so that several can be up at once. */
    boolean listensWhereTold() {
        return Stream.of(PORT, SOCKET).anyMatch(server(Map.of())::mentions);
    }

    @Override
    public Call call() {
        return Call.of("Service.of", command).then("readyWhen", ready);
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
