package dev.benchbook.postgres;

import dev.benchbook.failure.Require;
import dev.benchbook.host.Directories;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.process.Command;
import dev.benchbook.process.Ports;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The files that a server reads at start-up: its configuration, and the shared libraries that its settings need. They
 * are kept outside the data directory, where the server's account could replace them with symlinks.
 */
record ServerFiles(Path folder, Path socketDirectory, Installation installation, Journal journal) {
    Path data() {
        return folder.resolve("data");
    }

    /** The options that point the server at these files. */
    List<Object> options() {
        return List.of("-D", data(), "--config-file=" + folder.resolve("postgresql.conf"));
    }

    /** Writes the files for these settings, and returns the free port that they configure. */
    int write(Map<String, String> settings) {
        try {
            int port = Ports.reserve();
            // A tool may make a role of its own, with a weak password. Only the socket, which is private, admits that.
            Path hba = Files.writeString(
                    folder.resolve("pg_hba.conf"),
                    "local all all scram-sha-256\nlocal replication all scram-sha-256\nhost all " + Cluster.USER
                            + " 127.0.0.1/32 scram-sha-256\n");
            Path conf = Files.writeString(
                    folder.resolve("postgresql.conf"),
                    Configuration.file(provideFor(settings), port, socketDirectory, hba, data()));
            for (Path file : List.of(hba, conf)) {
                Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
            }
            return port;
        } catch (IOException e) {
            throw new BenchbookException(
                    folder.getParent() + " is full, or cannot be written (" + e.getMessage()
                            + "). Make room there, or name another folder in BENCHBOOK_SCRATCH.",
                    e);
        }
    }

    /**
     * Copies in the shared libraries that these settings need, and returns the settings to write to postgresql.conf.
     */
    private Map<String, String> provideFor(Map<String, String> settings) {
        Map<String, String> written = new TreeMap<>(settings);
        if (ServerModule.isPreloaded(settings)) {
            provideModule();
        }
        if (ServerModule.pageSizeToForce(installation, settings).isPresent()) {
            provide(ServerModule.pageSizeHelper(installation, journal), "page_size.so");
            written.remove("huge_page_size");
        }
        return written;
    }

    void provideModule() {
        provide(ServerModule.module(installation, journal), "benchbook.so");
    }

    /** Copies a library, links to the copy from beside the data, and returns the link's path from the data. */
    String link(Path library, Path copy) {
        Command.of("install", "-m", "755", library, copy).attempt().orFail("copy a library for the server");
        Require.that(
                Files.isExecutable(copy),
                Directories.scratch() + " is mounted with noexec. Name another folder in BENCHBOOK_SCRATCH.");
        Command.of("ln", "-sf", copy, folder).attempt().orFail("link a library for the server");
        return "../" + copy.getFileName();
    }

    private void provide(Path library, String name) {
        Command.of("install", "-m", "644", library, folder.resolve(name))
                .attempt()
                .orFail("copy the server module");
    }

    /** The command that starts a server on the files that were written for these settings. */
    Command server(Map<String, String> settings, List<String> argvPrefix, Map<String, String> environment) {
        Command command = Command.of(installation.program("postgres"));
        Map<String, String> variables = new TreeMap<>(environment);
        ServerModule.pageSizeToForce(installation, settings).ifPresent(bytes -> {
            variables.merge("LD_PRELOAD", "./page_size.so", (own, added) -> own + ":" + added);
            variables.put("BENCHBOOK_PAGE_SHIFT", Integer.toString(Long.numberOfTrailingZeros(bytes)));
            command.in(folder);
        });
        return command.withVariables(variables)
                .withPrefix(argvPrefix)
                .unprivileged()
                .with(options());
    }
}
