package dev.benchbook.host;

import dev.benchbook.model.Json;
import dev.benchbook.model.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Internal. Files that a result depends on, as they were when this was made. */
public final class FileSet {
    /** A larger file is known by its size and times, since reading it at every run would take too long. */
    private static final long LARGEST_READ = 256 * Units.MB;

    /** By path and stamp. Every variant of a design asks about the same files. */
    private static final Map<String, String> HASHES = new ConcurrentHashMap<>();

    private final Map<Path, String> stamps = new LinkedHashMap<>();

    public FileSet(List<Path> files) {
        files.forEach(file -> stamps.put(file, stamp(file)));
    }

    /** Changes with every write. The inode's own time cannot be set back. */
    private static String stamp(Path file) {
        try {
            return new TreeMap<>(Files.readAttributes(file, "unix:size,lastModifiedTime,ctime")).toString();
        } catch (IOException e) {
            return "missing";
        }
    }

    /** Equal for the same contents, wherever they are. */
    public String fingerprint() {
        return Json.fingerprint(stamps.entrySet().stream()
                .map(file -> HASHES.computeIfAbsent(file.toString(), _ -> hash(file.getKey())))
                .toList());
    }

    private static String hash(Path file) {
        try {
            return Files.size(file) > LARGEST_READ ? stamp(file) : Json.fingerprint(Files.readAllBytes(file));
        } catch (IOException e) {
            return "unreadable, " + stamp(file);
        }
    }

    /** The first that has been written to or replaced since. */
    public Optional<Path> changed() {
        return stamps.keySet().stream()
                .filter(file -> !stamp(file).equals(stamps.get(file)))
                .findFirst();
    }
}
