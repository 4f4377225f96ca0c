package dev.benchbook.host;

import dev.benchbook.text.Json;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Internal. The files that a result depends on, with their sizes and timestamps at construction. */
public final class FileSet {
    /** A larger file is identified by its size and timestamps, since hashing it on every run would be too slow. */
    private static final long MAX_HASHED_BYTES = 256 * Units.MB;

    /** A cache of hashes by path and stamp, since every variant of a design fingerprints the same files. */
    private static final Map<String, String> HASHES = new ConcurrentHashMap<>();

    private final Map<Path, String> stamps = new LinkedHashMap<>();

    public FileSet(List<Path> files) {
        files.forEach(file -> stamps.put(file, stamp(file)));
    }

    /** The size, mtime and ctime. It changes with every write, because ctime cannot be set back. */
    private static String stamp(Path file) {
        try {
            return new TreeMap<>(Files.readAttributes(file, "unix:size,lastModifiedTime,ctime,ino")).toString();
        } catch (IOException e) {
            return "missing";
        }
    }

    /** A hash of the files' contents, independent of their paths. */
    public String fingerprint() {
        return Json.fingerprint(stamps.entrySet().stream()
                .map(file -> HASHES.computeIfAbsent(file.toString(), _ -> hash(file.getKey())))
                .toList());
    }

    /** Each file's size and times. */
    public List<String> stamps() {
        return List.copyOf(stamps.values());
    }

    private static String hash(Path file) {
        try {
            return Files.size(file) > MAX_HASHED_BYTES ? stamp(file) : Json.fingerprint(Files.readAllBytes(file));
        } catch (IOException e) {
            return "unreadable, " + stamp(file);
        }
    }

    /** The first file that has been modified or replaced since construction. */
    public Optional<Path> changed() {
        return stamps.keySet().stream()
                .filter(file -> !stamp(file).equals(stamps.get(file)))
                .findFirst();
    }

    /** The files that only one of the two has, or that changed between them. */
    public Set<Path> differences(FileSet other) {
        return Stream.concat(stamps.keySet().stream(), other.stamps.keySet().stream())
                .filter(file -> !Objects.equals(stamps.get(file), other.stamps.get(file)))
                .collect(Collectors.toSet());
    }
}
