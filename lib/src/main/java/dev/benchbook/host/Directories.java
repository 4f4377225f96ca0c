package dev.benchbook.host;

import static java.util.Objects.requireNonNull;

import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.process.Libc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;

/** Internal. Benchbook's own directories. The set-up script computes the same paths. */
public final class Directories {
    private Directories() {}

    /**
     * Holds tools, datasets and journals. For root it is outside root's home directory, which the unprivileged account
     * that runs the servers cannot access.
     */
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

    /** The parent directory of running clusters. Not /tmp, which is often a tmpfs and would distort measurements. */
    public static Path scratch() {
        return variable("BENCHBOOK_SCRATCH").orElse(Path.of("/var/tmp"));
    }

    /** The parent directory of servers' sockets. A socket's path has at most 107 bytes, which one in {@link #scratch} could exceed. */
    public static Path sockets() {
        return variable("BENCHBOOK_SOCKETS").orElse(Path.of("/tmp"));
    }

    /** The directory whose lock an experiment holds. Every user can open the usual one, and nobody can replace it. */
    static Path lock() {
        return variable("BENCHBOOK_LOCK").orElse(Path.of("/sys/kernel/mm"));
    }

    public static Path ramDrive() {
        return Path.of("/dev/shm");
    }

    public static Optional<Path> variable(String name) {
        return Optional.ofNullable(System.getenv(name))
                .filter(value -> !value.isEmpty())
                .map(value -> Path.of(value).toAbsolutePath());
    }

    /** Creates a subdirectory of {@link #home} with mode 0700. Throws if another user could have written to it. */
    public static Path own(String name) {
        Path directory = home().resolve(name);
        try {
            Files.createDirectories(
                    home(), PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x")));
            Files.createDirectories(
                    directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            requireTrusted(directory.toRealPath());
            return directory.toRealPath();
        } catch (IOException e) {
            throw new BenchbookException(
                    "Cannot make " + directory + " (" + e + "). Set BENCHBOOK_HOME to a folder that you can write.", e);
        }
    }

    /** Checks the owner and mode. For root, which acts on what it reads there, checks every ancestor too. */
    private static void requireTrusted(Path directory) throws IOException {
        int user = Libc.userId();
        for (Path path = directory; path != null; path = user == 0 ? path.getParent() : null) {
            int mode = (int) Files.getAttribute(path, "unix:mode");
            boolean sticky = (mode & 01000) != 0 && !path.equals(directory);
            Require.that(
                    (int) Files.getAttribute(path, "unix:uid") == user && ((mode & 022) == 0 || sticky),
                    "Another user can write to " + path + ", so Benchbook will not trust what is in " + directory
                            + ". Set BENCHBOOK_HOME to a folder that is yours alone.");
        }
    }

    /** The usable bytes on the file system of this path, or of its nearest existing ancestor. */
    public static long space(Path path) {
        return Files.exists(path) || path.getParent() == null
                ? path.toFile().getUsableSpace()
                : space(requireNonNull(path.getParent()));
    }
}
