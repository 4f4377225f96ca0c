package dev.benchbook.system.preload;

import dev.benchbook.host.Mapping;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Internal. What the preloaded library has noted in a process's maps file. */
public record Notes(String maps) {
    /** A read-only segment of a file whose code was moved. {@code offset} is its place in the file. */
    public record Segment(long from, long to, long offset, String file, boolean code) {}

    /** The numbers in each note of this kind. */
    private List<List<Long>> all(String kind) {
        return Pattern.compile("/memfd:benchbook " + kind + " ([0-9a-f ]+) \\(deleted\\)")
                .matcher(maps)
                .results()
                .map(note -> Stream.of(note.group(1).split(" "))
                        .map(number -> Long.parseUnsignedLong(number, 16))
                        .toList())
                .toList();
    }

    /** Whether the process has the library, but has not yet been through its constructor. */
    public boolean areUnfinished() {
        return maps.contains("/" + Preload.LIBRARY) && all("malloc").isEmpty();
    }

    /** The file with the malloc that the program's calls end in. Empty if it does not have the library. */
    public Optional<String> malloc() {
        return all("malloc").stream()
                .findFirst()
                .map(note -> Mapping.around(note.getFirst(), maps).name())
                .map(file -> file.isEmpty() ? program() : file);
    }

    /** The file of the program itself, which is mapped below its libraries. */
    public String program() {
        return Mapping.all(maps).stream()
                .filter(mapping -> mapping.name().startsWith("/") && !mapping.anonymous())
                .map(Mapping::name)
                .findFirst()
                .orElse("");
    }

    /** Whether the program has its own of C++'s operators new and delete. */
    public boolean replacesOperators() {
        return !all("operators").isEmpty();
    }

    /** How many blocks the library has taken from the program's allocation functions. */
    public long blocksTried() {
        return all("placed").stream().mapToLong(List::getFirst).sum();
    }

    /** How many of those lay as was asked. */
    public long blocksPlaced() {
        return all("placed").stream().mapToLong(List::getLast).sum();
    }

    /** Of the program and of all the libraries that it started with. */
    public long codeBytes() {
        return all("code").stream().mapToLong(List::getFirst).sum();
    }

    public List<Segment> moved() {
        return all("segment").stream()
                .map(note -> new Segment(
                        note.get(0),
                        note.get(1),
                        note.get(2),
                        Mapping.around(note.get(3), maps).name(),
                        note.get(4) == 1))
                .toList();
    }
}
