package dev.benchbook.source;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.SourceSpec;
import dev.benchbook.process.Command;
import dev.benchbook.store.StoredFile;
import dev.benchbook.text.Json;
import dev.benchbook.text.QuietFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One build's directory in the cache. Programs may hold the path of their prefix, so it is built in place, and its manifest is written last. */
record BuildEntry(Path directory, String command) {
    /**
     * @param server the bin directory, if the build has a server or an extension
     * @param fixedBecause why its layout cannot be drawn; empty if it can
     * @param listing a hash of the names, sizes and times of the installed files, apart from the targets, and of those that the command names
     */
    record Manifest(@Nullable String server, List<Layouts.Target> targets, String fixedBecause, String listing) {}

    Path prefix() {
        return directory.resolve("prefix");
    }

    Path checkout(SourceSpec source) {
        return source.inPlace() ? prefix() : work().resolve("source");
    }

    Path serverCopy() {
        return directory.resolve("server");
    }

    /** Holds all that is not installed. Only its owner can enter it. */
    Path work() {
        return directory.resolve("work");
    }

    CompilerFlags flags() {
        return new CompilerFlags(work());
    }

    Layouts layouts() {
        return new Layouts(work().resolve("links"));
    }

    /** Empty unless the build has finished, and nothing has touched its files since. */
    Optional<Manifest> manifest() {
        try {
            Manifest manifest = StoredFile.read(work().resolve("manifest.json"), Manifest.class);
            return Optional.of(manifest).filter(_ -> manifest.listing().equals(listing(manifest.targets())));
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    void finish(Optional<Path> server, List<Layouts.Target> targets, String fixedBecause) throws IOException {
        Command.of("sync", "--file-system", directory).attempt().orFail("sync the build");
        StoredFile.write(
                work().resolve("manifest.json"),
                new Manifest(server.map(Path::toString).orElse(null), targets, fixedBecause, listing(targets)));
    }

    void noteProducts(List<Path> files) throws IOException {
        Files.writeString(
                work().resolve("products"),
                files.stream().map(file -> file + "\0").collect(Collectors.joining()));
    }

    /** The files that the command has made. If it has made none, as for a script, all of them. */
    List<Path> products() {
        List<Path> made = Stream.of(StringUtils.split(
                        QuietFiles.read(work().resolve("products")).orElse(""), '\0'))
                .map(Path::of)
                .toList();
        return made.isEmpty() ? installed() : made;
    }

    /** For a build in place, the files of its checkout. */
    List<Path> installed() {
        return Stream.of(prefix(), serverCopy())
                .filter(Files::isDirectory)
                .flatMap(root -> {
                    try (Stream<Path> files = Files.find(root, Integer.MAX_VALUE, (_, file) -> file.isRegularFile())) {
                        return files.filter(file -> !file.startsWith(root.resolve(".git"))).sorted().toList().stream();
                    } catch (IOException e) {
                        throw new BenchbookException("Cannot list " + root + " (" + e + "). Remove it.", e);
                    }
                })
                .toList();
    }

    static String stamp(Path file) {
        return file + " " + file.toFile().length() + " " + file.toFile().lastModified();
    }

    private String listing(List<Layouts.Target> targets) {
        Set<String> relinked = targets.stream().map(Layouts.Target::file).collect(Collectors.toSet());
        return Json.fingerprint(Stream.concat(installed().stream(), BuildTools.namedFiles(command).stream())
                .map(file -> relinked.contains(file.toString()) ? file.toString() : stamp(file))
                .toList());
    }
}
