package dev.benchbook.kernel.cli;

import dev.benchbook.model.BenchbookException;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The installation prefix and checkout path, from environment variables that the launcher script sets. */
final class InstallPrefix {
    private InstallPrefix() {}

    static Path path() {
        return Path.of(setting("BENCHBOOK_PREFIX"));
    }

    static Optional<Path> checkout() {
        return Optional.ofNullable(System.getenv("BENCHBOOK_CHECKOUT")).map(Path::of);
    }

    static String setting(String name) {
        String value = System.getenv(name);
        if (value == null || value.isEmpty()) {
            throw new BenchbookException(
                    name + " is not set. Start Benchbook with the benchbook command, not with java -jar.");
        }
        return value;
    }

    /** The checkout's notebooks, or else the user's own copies of the bundled ones. A copy is never overwritten. */
    static Path notebooks() throws IOException {
        if (checkout().isPresent()) {
            return checkout().get().resolve("notebooks");
        }
        Path copies = Files.createDirectories(Path.of("benchbook-notebooks").toAbsolutePath());
        try (DirectoryStream<Path> bundled =
                Files.newDirectoryStream(path().resolve("lib/benchbook/notebooks"), "*.ipynb")) {
            for (Path notebook : bundled) {
                if (Files.notExists(copies.resolve(notebook.getFileName()))) {
                    Files.copy(notebook, copies.resolve(notebook.getFileName()));
                }
            }
        }
        return copies;
    }

    /** Removes the installation, except for the results and output notebooks that runs have written into it. */
    static void uninstall(Path prefix) throws IOException {
        Path home = prefix.resolve("lib/benchbook");
        if (!Files.exists(home.resolve("benchbook.jar"))) {
            throw new BenchbookException("Benchbook is not installed in " + prefix + ". Name the place with --prefix.");
        }
        for (Path part :
                List.of(home, prefix.resolve("share/jupyter/kernels/benchbook"), prefix.resolve("bin/benchbook"))) {
            if (Files.exists(part)) {
                remove(part);
            }
        }
    }

    private static void remove(Path tree) throws IOException {
        try (Stream<Path> all = Files.walk(tree)) {
            for (Path file : all.sorted(Comparator.reverseOrder()).toList()) {
                if (!tree.relativize(file).startsWith("notebooks/results")
                        && !file.toString().endsWith(".out.ipynb")) {
                    try {
                        Files.delete(file);
                    } catch (DirectoryNotEmptyException e) {
                        System.out.println("Kept " + file + ", which holds results.");
                    }
                }
            }
        }
    }
}
