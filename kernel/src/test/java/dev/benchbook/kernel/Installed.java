package dev.benchbook.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.benchbook.host.Directories;
import dev.benchbook.process.Command;
import dev.benchbook.text.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;

/** Benchbook, installed once from the release archive, which is then deleted. Every path has a space in it. */
final class Installed {
    private static Path root;

    private Installed() {}

    static synchronized Path prefix() throws IOException {
        Terminal.tool("BENCHBOOK_PYTHON");
        if (root == null) {
            root = Files.createTempDirectory(
                    Directories.scratch(),
                    "bench book",
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwxr-xr-x")));
            Runtime.getRuntime()
                    .addShutdownHook(
                            new Thread(() -> Command.of("rm", "-rf", root).attempt()));
            install(root);
        }
        return root.resolve("pre fix");
    }

    static void install(Path folder) {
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
