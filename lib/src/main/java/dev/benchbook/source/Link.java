package dev.benchbook.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchbook.process.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** One run of the linker, as record_links.c wrote it down in this directory. */
record Link(Path directory) {
    /** Configure scripts link many small programs, to see whether they can. */
    private static final Pattern TRIAL = Pattern.compile("conftest.*|.*/(meson-private|CMakeFiles)/.*");

    private List<String> items(String file) {
        try {
            return List.of(new String(Files.readAllBytes(directory.resolve(file)), UTF_8).split("\0"));
        } catch (IOException e) {
            return List.of("");
        }
    }

    boolean isTrial() {
        List<String> command = items("command");
        int output = command.indexOf("-o") + 1;
        return command.size() < 3
                || command.contains("-r")
                || (output > 0
                        && output < command.size()
                        && (TRIAL.matcher(command.get(output)).matches()
                                || TRIAL.matcher(command.getFirst() + "/").matches()));
    }

    /**
     * Links again, into another file.
     *
     * @param runPath goes before the link's own, unless it is empty
     * @param padding gives the objects that go before each of the build's own inputs, from 0
     */
    Command.Finished repeat(Path output, String runPath, IntFunction<List<Path>> padding) {
        List<String> recorded = items("command");
        Command command = Command.of(recorded.get(1), runPath.isEmpty() ? List.of() : List.of("-rpath", runPath))
                .in(Path.of(recorded.getFirst()));
        int inputs = 0;
        for (String argument : recorded.subList(2, recorded.size())) {
            if (argument.startsWith(directory + "/")
                    || argument.startsWith("@" + directory)
                    || argument.matches("[^-].*\\.a")) {
                command.with(padding.apply(inputs++));
            }
            command.with(argument);
        }
        items("environment").stream()
                .filter(variable -> variable.contains("="))
                .forEach(variable -> command.environment(
                        StringUtils.substringBefore(variable, '='), StringUtils.substringAfter(variable, '=')));
        return command.with(inputs == 0 ? padding.apply(0) : List.of(), "-o", output)
                .attempt(); // the last -o wins
    }
}
