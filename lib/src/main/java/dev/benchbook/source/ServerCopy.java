package dev.benchbook.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.benchbook.host.Journal;
import dev.benchbook.postgres.Installation;
import dev.benchbook.process.Command;
import dev.benchbook.text.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A private copy of the experiment's server, which an extension is installed into. */
record ServerCopy(Installation original, Path root) {
    /** Makes it, and returns its pg_config. A server without that cannot build extensions, and is not copied. */
    Optional<Path> make(Journal journal) throws IOException {
        Optional<Path> bin = original.config("--bindir").map(Path::of);
        if (bin.isEmpty()) {
            return Optional.empty();
        }
        script("copy-server.sh", original.program("pg_config"), root)
                .run(journal)
                .orFail("copy the server, for an extension to be installed into");
        if (!isRelocated()) {
            for (String program : List.of("postgres", "initdb", "pg_config")) {
                rewritePaths(
                        Path.of(root + bin.get().toString(), program),
                        String.valueOf(bin.get().getParent()));
            }
        }
        if (!isRelocated()) { // make install would write into the original
            Files.delete(config());
            Files.writeString(config(), Resources.text(ServerCopy.class, "no-pg-config.sh"))
                    .toFile()
                    .setExecutable(true);
        }
        String compiler = original.config("--cc").orElse("cc").split(" ")[0];
        if (compiler.matches("[\\w.-]+-g?cc") && BuildTools.find(compiler).isEmpty()) {
            Files.writeString(config().resolveSibling(compiler), Resources.text(ServerCopy.class, "other-compiler.sh"))
                    .toFile()
                    .setExecutable(true);
        }
        Path headers = Path.of(root + original.config("--includedir-server").orElse(""));
        if (Files.isDirectory(headers) && !Files.exists(headers.resolve("xlocale.h"))) { // the file says why
            Files.writeString(headers.resolve("xlocale.h"), Resources.text(Installation.class, "module/xlocale.h"));
        }
        Files.createFile(root.resolve(".ready"));
        return Optional.of(config());
    }

    private Path config() {
        return root.resolve(".path/pg_config");
    }

    private boolean isRelocated() {
        return Stream.of("--sharedir", "--pkglibdir")
                .allMatch(option ->
                        Command.of(config(), option).attempt().output().startsWith(root + "/"));
    }

    /** A conda build does not find its directories from its programs. It has room after each path in them, for conda to write another. */
    private void rewritePaths(Path program, String prefix) throws IOException {
        String addition = new String(root.toString().getBytes(UTF_8), ISO_8859_1);
        Pattern withRoom = Pattern.compile("(?<=\\x00)(" + Pattern.quote(new String(prefix.getBytes(UTF_8), ISO_8859_1))
                + "/(?:bin|lib|share|include)[\\w/]*)\\x00{" + addition.length() + "}(?=\\x00)");
        Files.writeString(
                program,
                withRoom.matcher(Files.readString(program, ISO_8859_1))
                        .replaceAll(Matcher.quoteReplacement(addition) + "$1"),
                ISO_8859_1);
    }

    /** Adds the extension in this prefix. Returns the copy's bin directory if it now has one. */
    Optional<Path> withExtension(Path prefix, Journal journal) {
        return original.config("--bindir")
                .filter(_ -> isRelocated()
                        && !script("add-extension.sh", root, prefix)
                                .run(journal)
                                .orFail("install the extension")
                                .isBlank())
                .map(bin -> Path.of(root + bin));
    }

    private static Command script(String name, Path first, Path second) {
        return Command.of("sh", "-c", Resources.text(ServerCopy.class, name), "sh", first, second);
    }
}
