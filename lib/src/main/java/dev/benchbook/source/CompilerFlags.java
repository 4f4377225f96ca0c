package dev.benchbook.source;

import dev.benchbook.host.CCompiler;
import dev.benchbook.host.Journal;
import dev.benchbook.process.Command;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Adds a source's flags to each run of a compiler in its build, and tells afterwards which had them. Its files are in {@code work}. */
record CompilerFlags(Path work) {
    private Path log() {
        return work.resolve("compilations");
    }

    /** Gives the command its variables, and returns the library that it must preload. */
    Path prepare(String flags, Command command, Journal journal) throws IOException {
        command.environment("BENCHBOOK_CFLAGS", flags)
                .environment("BENCHBOOK_COMPILATIONS", Files.createFile(log()).toString());
        return CCompiler.compile(
                "flags-",
                "add_flags.c",
                Resources.text(CompilerFlags.class, "add_flags.c"),
                List.of("-shared", "-fPIC", "-O2", "-Wall", "-Wextra"),
                "Benchbook's library for compiler flags does not compile.",
                journal);
    }

    private List<String> sources(String sign) {
        return QuietFiles.read(log())
                .orElse("")
                .lines()
                .filter(line -> line.startsWith(sign))
                .map(line -> line.substring(1))
                .toList();
    }

    /** How many source files were compiled with them. */
    int compilations() {
        return sources("+").size();
    }

    /** Why the build does not have them throughout, and the remedy. */
    Optional<String> fault() {
        return sources("-").stream()
                .findFirst()
                .map(
                        file -> file
                                + " was compiled without the flags of cflags(...). Call the compiler cc, gcc, g++ or clang, and keep the environment.")
                .or(() -> Optional.of(
                                "The build compiled no C or C++ file with the flags of cflags(...). Have it compile with cc, gcc, g++ or clang, or put the flags in its command.")
                        .filter(_ -> compilations() == 0));
    }
}
