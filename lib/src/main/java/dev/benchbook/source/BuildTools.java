package dev.benchbook.source;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.host.Directories;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The compilers and flags that a build command would find. */
final class BuildTools {
    private static final List<String> COMPILERS = List.of("cc", "c++", "gcc", "g++", "clang", "ld", "rustc", "go");

    /** In quotes, or a word. */
    private static final String FULL_PATH =
            "(?<=')/[^']*(?=')|(?<=\\s\"|=\")/[^\"]*(?=\")|(?<![^\\s=;&|(<])/[^\\s;&|()<>'\"]*";

    private BuildTools() {}

    /** The files outside the checkout that a command names, such as a script, but for those that it sends its output to. */
    static List<Path> namedFiles(String command) {
        return Pattern.compile(FULL_PATH)
                .matcher(command.replaceAll("(>|\\btee\\s+(-a\\s)?)\\s*('[^']*'|\"[^\"]*\"|\\S+)", " "))
                .results()
                .map(found -> Path.of(found.group()))
                .filter(file -> Files.isRegularFile(file)
                        && !file.startsWith("/proc")
                        && !file.startsWith("/sys")
                        && !file.startsWith("/dev"))
                .toList();
    }

    /** The user's path, and after it the compiler that the set-up may have fetched. */
    static String path() {
        return requireNonNullElse(System.getenv("PATH"), "/usr/bin:/bin") + ":"
                + Directories.variable("BENCHBOOK_CC")
                        .map(Path::getParent)
                        .orElse(Directories.home().resolve("tools/cc/bin"));
    }

    /** Differs if the variables that a build reads do, or one of the usual compilers, or a program that the command or the flags name. */
    static List<String> identity(String command) {
        List<String> flags = new TreeMap<>(System.getenv())
                .entrySet().stream()
                        .filter(variable -> BuildVariables.isRead(variable.getKey(), command))
                        .map(variable -> variable.getKey() + "=" + variable.getValue())
                        .toList();
        Stream<String> named =
                Stream.of((command.replaceAll(FULL_PATH, " ") + " " + String.join(" ", flags)).split("[^\\w./+-]+"));
        return Stream.concat(
                        flags.stream(),
                        Stream.concat(COMPILERS.stream(), named)
                                .distinct()
                                .flatMap(name -> find(name).stream())
                                .map(file -> file + " " + file.length() + " " + file.lastModified()))
                .toList();
    }

    static Optional<File> find(String program) {
        return Stream.of(path().split(":"))
                .filter(directory -> directory.startsWith("/"))
                .map(directory -> Path.of(directory).resolve(program).toFile())
                .filter(file -> file.isFile() && file.canExecute())
                .findFirst();
    }
}
