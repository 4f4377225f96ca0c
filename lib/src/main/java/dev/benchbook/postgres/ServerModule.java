package dev.benchbook.postgres;

import static java.util.stream.Collectors.joining;

import dev.benchbook.host.Directories;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Json;
import dev.benchbook.model.Resources;
import dev.benchbook.model.Unavailable;
import dev.benchbook.model.Units;
import dev.benchbook.process.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Internal. Benchbook's C code for a server. It is compiled on first use, and nothing is written into the installation. */
public final class ServerModule {
    /** A server's working directory is its data directory, and the module is copied beside that. */
    static final String LIBRARY = "../benchbook.so";

    private static final String PRELOAD = "shared_preload_libraries";
    private static final List<String> SOURCES =
            List.of("benchbook.c", "descriptors.c", "free_space.c", "old_map.c", "benchbook.h", "xlocale.h");
    private static final List<String> OPTIONS = List.of(
            "-shared", "-fPIC", "-O2", "-g", "-fno-strict-aliasing", "-fwrapv", "-Wall", "-Wextra", "-D_GNU_SOURCE");

    private ServerModule() {}

    /** Adds the module to the libraries that these settings preload. */
    public static void preload(Map<String, String> settings) {
        if (!isPreloaded(settings)) {
            settings.merge(PRELOAD, LIBRARY, (others, own) -> others.isBlank() ? own : others + "," + own);
        }
    }

    static boolean isPreloaded(Map<String, String> settings) {
        return settings.getOrDefault(PRELOAD, "").contains(LIBRARY);
    }

    /** The huge page size that these settings request, if the server needs the page size helper to use it. */
    public static Optional<Long> pageSizeToForce(Installation installation, Map<String, String> settings) {
        return Optional.ofNullable(settings.get("huge_page_size"))
                .filter(size -> !size.equals("0") && !installation.choosesPageSize())
                .map(size -> Units.parseSize(size.matches("\\d+") ? size + "kB" : size));
    }

    /** Throws {@link Unavailable} if the compiler or headers that these settings need are missing. Compiles nothing. */
    public static void check(Installation installation, Map<String, String> settings) {
        if (isPreloaded(settings)) {
            headers(installation);
        }
        if (isPreloaded(settings) || pageSizeToForce(installation, settings).isPresent()) {
            compiler();
        }
    }

    private static String compiler() {
        String compiler =
                Directories.variable("BENCHBOOK_CC").map(Path::toString).orElse("cc");
        if (Command.of(compiler, "--version").attempt().status() != 0) {
            throw new Unavailable("It needs a C compiler, and " + compiler
                    + " does not run. Install gcc (on conda-forge: c-compiler), or name one in BENCHBOOK_CC.");
        }
        return compiler;
    }

    private static Path headers(Installation installation) {
        return installation
                .config("--includedir-server")
                .map(Path::of)
                .filter(directory -> Files.exists(directory.resolve("postgres.h")))
                .orElseThrow(() -> new Unavailable("It needs the server headers of "
                        + installation.build().version() + ". Install postgresql-server-dev-" + installation.major()
                        + " (Debian) or postgresql" + installation.major() + "-devel (Red Hat)."));
    }

    static Path module(Installation installation, Journal journal) {
        return compile(
                SOURCES,
                List.of(
                        "-I.",
                        "-isystem",
                        headers(installation).toString(),
                        "-idirafter",
                        installation.config("--includedir").orElse(".")),
                installation,
                journal);
    }

    static Path pageSizeHelper(Installation installation, Journal journal) {
        return compile(List.of("page_size.c"), List.of(), installation, journal);
    }

    /** A hash of the module's sources, which is part of an experiment's fingerprint. */
    public static String sourceHash() {
        return Json.fingerprint(SOURCES.stream().map(ServerModule::source).toList());
    }

    private static String source(String name) {
        return Resources.text(ServerModule.class, "module/" + name);
    }

    /** The compiler's messages are kept beside the library, under the same name with .log. */
    private static Path compile(
            List<String> sources, List<String> includes, Installation installation, Journal journal) {
        Path cache = Directories.own("modules");
        Path library = cache.resolve(Json.fingerprint(List.of(
                        installation.build(),
                        OPTIONS,
                        sources.stream().map(ServerModule::source).toList()))
                + ".so");
        if (Files.exists(library)) {
            return library;
        }
        try (Journal.Scratch buildDirectory = journal.scratch(cache)) {
            for (String name : sources) {
                Files.writeString(buildDirectory.path().resolve(name), source(name));
            }
            Command.Finished compiled = Command.of(
                            compiler(),
                            OPTIONS,
                            includes,
                            "-o",
                            "module.so",
                            sources.stream().filter(name -> name.endsWith(".c")).toList())
                    .in(buildDirectory.path())
                    .environment("TMPDIR", buildDirectory.path().toString())
                    .run(journal);
            if (compiled.status() != 0) {
                throw new Unavailable("Benchbook's server module does not compile against "
                        + installation.build().version() + ". Use PostgreSQL 15 to 18. The compiler says: "
                        + compiled.output()
                                .lines()
                                .filter(line -> line.contains("error"))
                                .limit(3)
                                .collect(joining(" ")));
            }
            Files.writeString(Path.of(library + ".log"), compiled.output());
            Command.of("sync", buildDirectory.path().resolve("module.so"))
                    .attempt()
                    .orFail("sync the server module");
            return Files.move(buildDirectory.path().resolve("module.so"), library, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot compile the server module in " + cache + " (" + e + "). Make room there.", e);
        }
    }
}
