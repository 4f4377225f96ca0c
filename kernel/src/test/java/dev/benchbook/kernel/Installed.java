package dev.benchbook.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.host.Directories;
import dev.benchbook.process.Command;
import dev.benchbook.text.Resources;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;

/** Benchbook, installed once from the release archive, which is then deleted. Every path has a space in it. */
final class Installed {
    private static Path root;

    private Installed() {}

    static synchronized Path prefix() throws IOException {
        Terminal.tool("BENCHBOOK_PYTHON");
        if (root == null) {
            root = installOnce();
        }
        return root.resolve("pre fix");
    }

    /** The forks share one installation, which goes when their folder does. */
    private static Path installOnce() throws IOException {
        FileAttribute<?> open = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x"));
        String turns = System.getenv("BENCHBOOK_TEST_TURNS");
        if (turns == null) {
            Path own = Files.createTempDirectory(Directories.scratch(), "bench book", open);
            Runtime.getRuntime()
                    .addShutdownHook(
                            new Thread(() -> Command.of("rm", "-rf", own).attempt()));
            install(own);
            return own;
        }
        Path shared = Path.of(turns).resolveSibling("bench book");
        try (FileChannel lock = FileChannel.open(
                shared.resolveSibling("installing"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            lock.lock();
            if (!Files.exists(shared)) {
                install(Files.createDirectory(shared, open));
            }
        }
        return shared;
    }

    /** Gives this folder an installation of its own, for a test to damage. Training its caches anew would take half a minute. */
    static void copyTo(Path folder) throws IOException {
        new Terminal(folder, Map.of()).run("cp", "-a", prefix(), folder).ok();
        Path copy = folder.resolve(prefix().getFileName());
        for (String name : List.of("bin/benchbook", "share/jupyter/kernels/benchbook/kernel.json")) {
            String text = Files.readString(copy.resolve(name));
            String original = prefix().toRealPath().toString();
            assertThat(text).contains(original);
            Files.writeString(copy.resolve(name), text.replace(original, copy.toString()));
        }
    }

    private static void install(Path folder) {
        Terminal terminal = new Terminal(folder, Map.of());
        terminal.run("tar", "xf", Kernel.CHECKOUT.resolve("kernel/target/benchbook-" + Resources.version() + ".tar.gz"))
                .ok();
        Path unpacked = folder.resolve("benchbook-" + Resources.version());
        assertThat(terminal.run(unpacked.resolve("install/benchbook"), "install", "--prefix", "pre fix")
                        .ok())
                .contains("Preparing");
        assertThat(terminal.run(unpacked.resolve("install/benchbook"), "install", "--prefix", "pre fix")
                        .ok())
                .as("a second time")
                .doesNotContain("Preparing", "Installing");
        terminal.run("rm", "-r", unpacked).ok();
    }

    static Path command() throws IOException {
        return prefix().resolve("bin/benchbook");
    }

    static Path bundled(String notebook) throws IOException {
        return prefix().resolve("lib/benchbook/notebooks").resolve(notebook);
    }
}
