package dev.benchbook.postgres;

import static java.util.Objects.requireNonNull;

import dev.benchbook.failure.Unavailable;
import dev.benchbook.host.CCompiler;
import dev.benchbook.host.Journal;
import dev.benchbook.text.Json;
import dev.benchbook.text.Resources;
import dev.benchbook.text.Units;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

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

    /** The same server with the module preloaded. */
    public static Postgres loadedIn(Postgres postgres) {
        Map<String, String> settings = new TreeMap<>(postgres.spec().settings());
        preload(settings);
        return postgres.set(PRELOAD, requireNonNull(settings.get(PRELOAD)));
    }

    /** Has the module start the buffer descriptors so many bytes past a cache line. */
    public static void moveDescriptors(Map<String, String> settings, int offset) {
        settings.put("benchbook.descriptor_offset", Integer.toString(offset));
        preload(settings);
    }

    /** The setting that preloads the same libraries as these, less the module. Empty if there are none. */
    static Map<String, String> otherPreloads(Map<String, String> settings) {
        String others = Stream.of(settings.getOrDefault(PRELOAD, "").split(","))
                .filter(library -> !library.isBlank() && !library.contains(LIBRARY))
                .collect(Collectors.joining(","));
        return others.isEmpty() ? Map.of() : Map.of(PRELOAD, others);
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
            CCompiler.find();
        }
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
        return compile(SOURCES, includes(installation), installation, journal);
    }

    /** A library of one source file, which does its work when a session loads it. Throws if it cannot be compiled for this build. */
    public static Path sessionLibrary(String name, Installation installation, Journal journal) {
        return compile(List.of(name + ".c", "xlocale.h"), includes(installation), installation, journal);
    }

    private static List<String> includes(Installation installation) {
        return List.of(
                "-I.",
                "-isystem",
                headers(installation).toString(),
                "-idirafter",
                installation.config("--includedir").orElse("."));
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

    private static Path compile(
            List<String> sources, List<String> includes, Installation installation, Journal journal) {
        return CCompiler.compile(
                Json.fingerprint(List.of(
                                installation.build(),
                                OPTIONS,
                                sources.stream().map(ServerModule::source).toList()))
                        + ".so",
                sources.stream().collect(Collectors.toMap(name -> name, ServerModule::source)),
                Stream.concat(OPTIONS.stream(), includes.stream()).toList(),
                "Benchbook's server module does not compile against "
                        + installation.build().version() + ". Use PostgreSQL 15 to 18.",
                journal);
    }
}
