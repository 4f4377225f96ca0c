package dev.benchbook.host;

import static java.util.Objects.requireNonNull;

import dev.benchbook.process.Command;
import dev.benchbook.text.Json;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Internal. Finds the files that a notebook names. A worker on another machine has copies of them, in a tree that has the shape of the
 * notebook's file system, so that relative paths still work.
 */
public final class InputFiles {
    private static volatile Path root = Path.of("/");
    private static volatile Path directory = Path.of("").toAbsolutePath();

    private InputFiles() {}

    /**
     * The files that went with a run.
     *
     * @param directory the notebook's
     * @param hashes for each file's absolute path there, the name of its copy
     */
    public record Copies(String directory, Map<String, String> hashes) {}

    /** The notebook's folder. */
    public static Path directory() {
        return directory;
    }

    public static Path resolve(String path) {
        return (path.startsWith("/") ? root.resolve(path.substring(1)) : directory.resolve(path)).normalize();
    }

    /** Where this machine keeps the copy with this hash. */
    public static Path copy(String hash) {
        return Directories.own("inputs").resolve(hash).resolve("file");
    }

    /** From now on, this process uses the copies, which have arrived. Several may make the same tree at once. */
    public static void use(Copies copies) throws IOException {
        root = Directories.own("inputs").resolve("tree-" + Json.fingerprint(copies));
        directory = Files.createDirectories(resolve(copies.directory()));
        root.toFile().setLastModified(System.currentTimeMillis());
        for (Map.Entry<String, String> file : copies.hashes().entrySet()) {
            Path link = resolve(file.getKey());
            Files.createDirectories(requireNonNull(link.getParent()));
            try {
                Files.createSymbolicLink(link, copy(file.getValue()));
            } catch (FileAlreadyExistsException e) {
                // An earlier run made it, and the tree's name says that it is the same.
            }
        }
    }

    /** Removes what has not been touched in this directory for 30 days. */
    public static void removeUnused(Path cache) {
        Command.of("find", cache, "-mindepth", 1, "-maxdepth", 1, "-mtime", "+30", "-exec", "rm", "-rf", "{}", "+")
                .attempt();
    }
}
