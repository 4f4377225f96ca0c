package dev.benchbook.source;

import static java.util.Objects.requireNonNull;

import dev.benchbook.host.CCompiler;
import dev.benchbook.host.Journal;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.process.Command;
import dev.benchbook.text.Json;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/**
 * Gives a build's programs and libraries a new code layout, by linking them again with unused bytes between their objects. Where code lies
 * in cache lines and pages is worth a percent or more, and a fresh start does not draw it again. The order of the objects is kept, as
 * shuffling would destroy their locality.
 */
final class Layouts {
    /** Padding is made of objects of 16, 32, ... 2048 bytes. */
    private static final int SIZES = 8;

    private static final int ALIGNMENT = 16;

    private final Path links;

    /** An installed file, the name of the link that made it, and the run path that installing gave it, if that is another. */
    record Target(String file, String link, String runPath) {}

    /** The directory has the recorded links, and the objects that they need. */
    Layouts(Path links) {
        this.links = links;
    }

    /** Has a build in this directory record its links, and returns the library that it must preload for that. Throws {@code Unavailable} without a suitable compiler. */
    Path prepareRecording(Path build, Command command, Journal journal) throws IOException {
        Files.createDirectories(links);
        for (int size = 0; size < SIZES; size++) {
            for (boolean first : List.of(true, false)) {
                Files.copy(
                        compile(
                                "padding.c",
                                List.of("-c", "-fPIC", "-DBYTES=" + (ALIGNMENT << size), first ? "-DFIRST" : "-UFIRST"),
                                journal),
                        padding(size, first));
            }
        }
        command.environment("BENCHBOOK_LINKS", links.toString()).environment("BENCHBOOK_BUILD", build.toString());
        return compile("record_links.c", List.of("-shared", "-fPIC", "-O2", "-Wall", "-Wextra"), journal);
    }

    private static Path compile(String name, List<String> options, Journal journal) {
        String source = Resources.text(Layouts.class, name);
        return CCompiler.compile("layout-", name, source, options, "Relinking needs binutils 2.36 or newer.", journal);
    }

    private Path padding(int size, boolean first) {
        return links.resolve((first ? "first-" : "padding-") + size + ".o");
    }

    /** The installed files that a recorded link makes again exactly. Any other was not linked by the build, or was changed afterwards. */
    List<Target> match(List<Path> installed) {
        Map<String, String> linkByHash = new ConcurrentHashMap<>();
        Map<String, String> runPathByHash = new ConcurrentHashMap<>();
        QuietFiles.list(links, "\\w+").parallelStream()
                .filter(name -> !new Link(links.resolve(name)).isTrial())
                .forEach(name -> {
                    Path output = links.resolve(name).resolve("output");
                    new Link(links.resolve(name)).repeat(output, "", _ -> List.of());
                    ElfFile.read(output).ifPresent(linked -> {
                        linkByHash.put(linked.hash(), name);
                        runPathByHash.put(linked.hash(), linked.runPath());
                    });
                    output.toFile().delete();
                });
        return installed.stream()
                .flatMap(file -> ElfFile.read(file)
                        .filter(elf -> linkByHash.containsKey(elf.hash()))
                        .map(elf -> new Target(
                                file.toString(),
                                requireNonNull(linkByHash.get(elf.hash())),
                                elf.runPath().equals(runPathByHash.get(elf.hash())) ? "" : elf.runPath()))
                        .stream())
                .toList();
    }

    /** Replaces each file, and returns a hash of them all. Builds with the same objects and seed get the same layout. */
    String draw(List<Target> targets, long seed) {
        List<String> hashes =
                targets.parallelStream().map(target -> relink(target, seed)).toList();
        Command.of("sync", "--file-system", links).attempt().orFail("sync the relinked programs");
        return Json.fingerprint(hashes).substring(0, 12);
    }

    private String relink(Target target, long seed) {
        Path file = Path.of(target.file());
        Path output = links.resolve(target.link()).resolve("output-" + Json.fingerprint(target.file()));
        RandomGenerator random =
                new SplittableRandom(seed + String.valueOf(file.getFileName()).hashCode()).split();
        new Link(links.resolve(target.link()))
                .repeat(output, target.runPath(), input -> {
                    // Up to a page before the first input, and up to half a page before a quarter of the others.
                    int units = input == 0
                            ? random.nextInt(1 << SIZES)
                            : random.nextInt(4) == 0 ? random.nextInt(1 << (SIZES - 1)) : 0;
                    return IntStream.range(0, SIZES)
                            .filter(size -> (units >> size & 1) == 1)
                            .mapToObj(size -> padding(size, input == 0))
                            .toList();
                })
                .orFail("relink " + file.getFileName() + ". Say fixedLayout() on the source to do without");
        try {
            Files.setPosixFilePermissions(output, Files.getPosixFilePermissions(file));
            Files.move(output, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new BenchbookException("Cannot replace " + file + " (" + e + "). Make room there.", e);
        }
        return ElfFile.read(file).orElseThrow().hash();
    }
}
