package dev.benchbook.system.program;

import dev.benchbook.model.run.Evidence;
import dev.benchbook.source.OpenedFiles;
import dev.benchbook.source.SourceBuild;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Internal. Watches whether a program opens a file that its build has made, and none of the user's own that the build has another version of. That also sees
 * a script, and a child that is too short to be looked at in /proc. Without it, a command that found the same program for every build would be compared with itself.
 */
public final class SourceUse implements AutoCloseable {
    private final @Nullable SourceBuild build;
    private final OpenedFiles products;
    private final OpenedFiles foreign;

    private SourceUse(@Nullable SourceBuild build, OpenedFiles products, OpenedFiles foreign) {
        this.build = build;
        this.products = products;
        this.foreign = foreign;
    }

    /** Without a build, it watches nothing and has no evidence. */
    public static SourceUse watch(@Nullable SourceBuild build) {
        // Finding those reads the build's files too.
        OpenedFiles foreign = OpenedFiles.watch(build == null ? List.of() : build.foreignFiles());
        return new SourceUse(build, OpenedFiles.watch(build == null ? List.of() : build.products()), foreign);
    }

    /**
     * What the first run has shown.
     *
     * @param maps that file of the program's process; empty if it has not been seen
     * @param again runs the program once more, to tell its use of the user's files from an editor's
     */
    public List<Evidence> evidence(String maps, Runnable again) {
        if (build == null) {
            return List.of();
        }
        Optional<String> fault = build.foreignLibrary(maps)
                .map(library -> "that the program loads " + library
                        + " in place of the build's. Link it without that run path, and against the same version")
                .or(
                        () -> foreign.first()
                                .flatMap(_ -> {
                                    again.run();
                                    return foreign.first();
                                })
                                .map(
                                        file -> "that the program reads " + file
                                                + ", which is not that revision's. Keep its paths, such as PYTHONPATH, in the checkout, or copy that file out of the repository"));
        if (fault.isPresent()) {
            return List.of(build.evidence(fault.get(), false));
        }
        Optional<Path> opened = products.first();
        return List.of(build.evidence(
                opened.map(file -> "the program uses its " + file.getFileName())
                        .orElse(
                                build.workingDirectory().isPresent()
                                        ? "that the program opens nothing that the build made. Build into the checkout, and name it by its path there, as in ./program"
                                        : "that the program opens nothing in $PREFIX. Install into $PREFIX/bin, and name the program without a path"),
                opened.isPresent()));
    }

    @Override
    public void close() {
        try (products) {
            foreign.close();
        }
    }
}
