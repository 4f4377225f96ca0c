package dev.benchbook.system.preload;

import dev.benchbook.host.Mapping;
import dev.benchbook.process.Command;
import java.util.Optional;
import java.util.stream.Stream;

/** Internal. The allocators that Benchbook can recognise in a process. */
public enum AllocatorKind {
    GO("Go's allocator", " Go buildinf:"),
    JEMALLOC("jemalloc", "<jemalloc>: "),
    MIMALLOC("mimalloc", "mimalloc: "),
    TCMALLOC("tcmalloc", "/tcmalloc.cc");

    public final String title;

    /** Text that every build of it has, stripped or not. */
    private final String marker;

    AllocatorKind(String title, String marker) {
        this.title = title;
        this.marker = marker;
    }

    /** The one that is compiled into this program or library. */
    public static Optional<AllocatorKind> inFile(String file) {
        String found = Command.of(
                        "grep",
                        "--text",
                        "--only-matching",
                        "--fixed-strings",
                        Stream.of(values())
                                .map(kind -> "--regexp=" + kind.marker)
                                .toList(),
                        "--",
                        file)
                .environment("LC_ALL", "C")
                .attempt()
                .output();
        return Stream.of(values())
                .filter(kind -> found.contains(kind.marker.strip()))
                .findFirst();
    }

    /** The one that a process with this maps file gets its memory from. Empty for glibc's, and for any that is not known. */
    public static Optional<AllocatorKind> inProcess(String maps) {
        Notes notes = new Notes(maps);
        Stream<String> libraries =
                Mapping.all(maps).stream().map(Mapping::name).filter(name -> name.matches(".*/lib[^/]*malloc[^/]*"));
        return Stream.concat(
                        Stream.of(notes.program()),
                        notes.malloc().map(Stream::of).orElse(libraries))
                .distinct()
                .flatMap(file -> inFile(file).stream())
                .findFirst();
    }
}
