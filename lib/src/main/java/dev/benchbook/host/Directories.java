package dev.benchbook.host;

import static java.util.Objects.requireNonNull;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Require;
import dev.benchbook.process.Libc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;

/** Internal. Where Benchbook keeps its own things. The set-up script follows the same rule. */
public final class Directories {
    private Directories() {}

    /** Holds tools, datasets and journals. Root's is outside its home, which the servers' account cannot enter. */
    public static Path home() {
        return variable("BENCHBOOK_HOME")
                .orElseGet(() -> Libc.isLinux() && Libc.userId() == 0
                        ? Path.of("/var/lib/benchbook")
                        : variable("XDG_DATA_HOME")
                                .orElse(variable("HOME")
                                        .orElse(Path.of(System.getProperty("user.home")))
                                        .resolve(".local/share"))
                                .resolve("benchbook"));
    }

    /** Where running clusters live. /tmp is often a RAM drive, which would change what is measured. */
    public static Path scratch() {
        return variable("BENCHBOOK_SCRATCH").orElse(Path.of("/var/tmp"));
    }

    public static Path ramDrive() {
        return Path.of("/dev/shm");
    }

    public static Optional<Path> variable(String name) {
        return Optional.ofNullable(System.getenv(name))
                .filter(value -> !value.isEmpty())
                .map(value -> Path.of(value).toAbsolutePath());
    }

    /** A folder of the home that only this user can enter. It is refused if another user could have put things in it. */
    public static Path own(String name) {
        Path folder = home().resolve(name);
        try {
            Files.createDirectories(
                    home(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x")));
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            requireTrusted(folder.toRealPath());
            return folder.toRealPath();
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot make " + folder + " (" + e + "). Set BENCHBOOK_HOME to a folder that you can write.", e);
        }
    }

    /** Root acts on what it reads there, so for root every folder above counts too. */
    private static void requireTrusted(Path folder) throws IOException {
        int user = Libc.userId();
        for (Path path = folder; path != null; path = user == 0 ? path.getParent() : null) {
            int mode = (int) Files.getAttribute(path, "unix:mode");
            boolean sticky = (mode & 01000) != 0 && !path.equals(folder);
            Require.that(
                    (int) Files.getAttribute(path, "unix:uid") == user && ((mode & 022) == 0 || sticky),
                    "Another user can write to " + path + ", so Benchbook will not trust what is in " + folder
                            + ". Set BENCHBOOK_HOME to a folder that is yours alone.");
        }
    }

    /** The free bytes where this path is, or would be. */
    public static long space(Path path) {
        return Files.exists(path) || path.getParent() == null
                ? path.toFile().getUsableSpace()
                : space(requireNonNull(path.getParent()));
    }
}
