package dev.benchbook.kernel;

import dev.benchbook.host.Directories;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** A real unprivileged account, which is removed again with all that it has. */
final class Newcomer implements AutoCloseable {
    final String name = "benchtest" + ThreadLocalRandom.current().nextInt(100_000);
    final Terminal terminal;
    private final Terminal root = new Terminal(Path.of("/"), Map.of());

    Newcomer() {
        Terminal.assumeRoot();
        Path home = Directories.scratch().resolve(name);
        root.run("/usr/sbin/useradd", "--create-home", "--home-dir", home, name).ok();
        terminal = new Terminal(
                home,
                Map.of(),
                Stream.concat(
                                Stream.of(
                                        "setpriv",
                                        "--reuid=" + name,
                                        "--regid=" + name,
                                        "--init-groups",
                                        "env",
                                        "-i",
                                        "HOME=" + home,
                                        "USER=" + name,
                                        "PATH=/usr/bin:/bin"),
                                Stream.of("SCRATCH", "SOCKETS", "LOCK", "WORKER_OPTIONS", "JAVA_OPTIONS")
                                        .map("BENCHBOOK_"::concat)
                                        .filter(System.getenv()::containsKey)
                                        .map(variable -> variable + "=" + System.getenv(variable)))
                        .toList());
    }

    @Override
    public void close() {
        root.run("/usr/sbin/userdel", "--force", "--remove", name);
    }
}
