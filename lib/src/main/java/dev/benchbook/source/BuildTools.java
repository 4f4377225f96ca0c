package dev.benchbook.source;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.host.Directories;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The compilers and flags that a build command would find. */
final class BuildTools {
    private static final List<String> COMPILERS = List.of("cc", "c++", "gcc", "g++", "clang", "ld", "rustc", "go");
    private static final List<String> VARIABLES =
            List.of("CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "COPT", "RUSTFLAGS");

    private BuildTools() {}

    /** The user's path, and after it the compiler that the set-up may have fetched. */
    static String path() {
        return requireNonNullElse(System.getenv("PATH"), "/usr/bin:/bin") + ":"
                + Directories.variable("BENCHBOOK_CC")
                        .map(Path::getParent)
                        .orElse(Directories.home().resolve("tools/cc/bin"));
    }

    /** Differs if the flags do, or one of the usual compilers, or a program that the command or the flags name. */
    static List<String> identity(String command) {
        List<String> flags = VARIABLES.stream()
                .map(name -> name + "=" + requireNonNullElse(System.getenv(name), ""))
                .toList();
        Stream<String> named = Stream.of((command + " " + String.join(" ", flags)).split("[^\\w./+-]+"));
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
