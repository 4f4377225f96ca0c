package dev.benchbook.source;

import dev.benchbook.host.Directories;
import dev.benchbook.process.Command;
import dev.benchbook.text.QuietFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Puts ccache in front of a build's C and C++ compilers, so that builds share the objects that their changes leave alone. ccache acts as the
 * compiler whose name it is called by, so the build needs no change.
 */
record CompilerCache(BuildEntry entry) {
    private static final String COMPILER = "(.*-)?(cc|gcc|clang|c\\+\\+|g\\+\\+|clang\\+\\+)(-[\\d.]+)?";

    private static Optional<Path> program() {
        return BuildTools.find("ccache")
                .map(File::toPath)
                .or(() -> Optional.of(Directories.home().resolve("tools/ccache/bin/ccache"))
                        .filter(Files::isExecutable));
    }

    /**
     * Gives the command its variables, and returns the directory that must be first on its path. Empty without ccache.
     *
     * @param unseen what decides the objects besides a compiler's arguments and files
     */
    Optional<Path> prepare(Command command, String unseen) throws IOException {
        Optional<Path> ccache = program();
        if (ccache.isEmpty()) {
            return Optional.empty();
        }
        Path compilers = Files.createDirectory(entry.work().resolve("compilers"));
        for (String name : compilerNames()) {
            Files.createSymbolicLink(compilers.resolve(name), ccache.get());
        }
        command.environment(Map.of(
                "CCACHE_DIR", Directories.own("ccache").toString(),
                // Each build has a directory of its own, which is to be no part of a key.
                "CCACHE_BASEDIR", entry.directory().toString(),
                "CCACHE_NOHASHDIR", "1",
                "CCACHE_EXTRAFILES",
                        Files.writeString(entry.work().resolve("unseen"), unseen)
                                .toString(),
                // A machine's own configuration could trade exactness for speed.
                "CCACHE_CONFIGPATH", "/dev/null",
                "CCACHE_SLOPPINESS", "",
                "CCACHE_STATSLOG", entry.work().resolve("ccache.log").toString()));
        return Optional.of(compilers);
    }

    private static List<String> compilerNames() {
        return Stream.of(BuildTools.path().split(":"))
                .flatMap(directory -> QuietFiles.list(Path.of(directory), COMPILER).stream())
                .distinct()
                .filter(name -> BuildTools.find(name).isPresent())
                .toList();
    }
}
