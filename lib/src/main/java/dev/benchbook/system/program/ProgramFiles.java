package dev.benchbook.system.program;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.benchbook.host.FileSet;
import dev.benchbook.model.workload.ProgramSpec;
import dev.benchbook.text.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Internal. The files that a program's results depend on, as far as its commands tell. */
public final class ProgramFiles {
    /** A file that is written or removed would make every run look like another experiment. */
    private static final Pattern OUTPUT =
            Pattern.compile("(?:>>?|\\s-o\\s|--output[= ]|\\bof=|\\btee\\s)\\s*[^\\s;&|]+|\\brm\\s[^;&|\\n]*");

    private static final Pattern WORD = Pattern.compile("\"([^\"]*)\"|'([^']*)'|([^\\s;&|<>()=\"']+)");

    private ProgramFiles() {}

    public static Path directory(ProgramSpec spec) {
        return Path.of(spec.fill(spec.input().directory())).toAbsolutePath();
    }

    /** A hash of each file, folder and program on the path that a word of the commands names. */
    public static String fingerprint(ProgramSpec spec) {
        List<Path> paths = named(spec);
        FileSet files = new FileSet(paths.stream().filter(Files::isRegularFile).toList());
        List<String> folders = paths.stream()
                .filter(Files::isDirectory)
                .map(Folders::fingerprint)
                .toList();
        return Json.fingerprint(List.of(files.fingerprint(), folders));
    }

    /** The path that each word of these scripts would name, whether or not it exists. */
    static Set<Path> paths(ProgramSpec spec, String... scripts) {
        return words(spec, spec.fill(String.join("\n", scripts)))
                .map(word -> directory(spec).resolve(word).normalize())
                .collect(Collectors.toSet());
    }

    /** The command as a script. A word with a space may be a path, or a script itself. */
    static String command(ProgramSpec spec) {
        return spec.shell()
                ? spec.command().getFirst()
                : spec.command().stream()
                        .map(word -> word.contains(" ") ? word + " \"" + word + '"' : word)
                        .collect(joining(" "));
    }

    static Stream<String> words(ProgramSpec spec, String script) {
        return WORD.matcher(script)
                .results()
                .map(word -> StringUtils.strip(word.group(), "\"'"))
                .map(word -> word.matches("\\$\\w+") ? spec.parameters().getOrDefault(word.substring(1), word) : word);
    }

    private static List<Path> named(ProgramSpec spec) {
        String scripts = OUTPUT.matcher(spec.fill(String.join(
                        "\n",
                        command(spec),
                        spec.steps().prepare(),
                        spec.steps().before())))
                .replaceAll(" ");
        List<Path> directories = Stream.concat(
                        Stream.of(directory(spec)),
                        Stream.of(requireNonNullElse(System.getenv("PATH"), "").split(":"))
                                .map(Path::of))
                .toList();
        return Stream.concat(Stream.of(spec.fill(spec.input().file())), words(spec, scripts))
                .filter(word -> !word.isEmpty())
                .distinct()
                .flatMap(word -> Stream.concat(
                        directories.stream()
                                .map(directory -> directory.resolve(word))
                                .filter(Files::isRegularFile)
                                .limit(1),
                        Stream.of(directory(spec).resolve(word).normalize()).filter(Folders::holdsInput)))
                .filter(file -> !file.startsWith("/proc")
                        && !file.startsWith("/sys")
                        && !file.startsWith("/dev/fd")
                        && !file.toString().startsWith("/dev/std"))
                .toList();
    }
}
