package dev.benchbook.system.program;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.host.Directories;
import dev.benchbook.host.FileSet;
import dev.benchbook.text.Json;
import dev.benchbook.text.Units;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The folders that a command names, as inputs of its results. */
final class Folders {
    /** Past either, files are told apart by their sizes and times, without being read. */
    private static final int MOST_FILES_READ = 1000;

    private static final long MOST_BYTES_READ = 256 * Units.MB;

    private Folders() {}

    /** The root and the folders in it, such as /tmp, change whatever the user does. */
    static boolean holdsInput(Path path) {
        return path.getNameCount() > 1
                && !path.startsWith("/dev")
                && !path.equals(Directories.scratch())
                && !path.equals(Path.of("/var/tmp"))
                && Files.isDirectory(path);
    }

    static String fingerprint(Path folder) {
        List<File> files = files(folder.toFile(), file -> !file.isHidden()).toList();
        FileSet set = new FileSet(files.stream().map(File::toPath).toList());
        boolean small = files.size() <= MOST_FILES_READ
                && files.stream().mapToLong(File::length).sum() <= MOST_BYTES_READ;
        return Json.fingerprint(List.of(
                files.stream()
                        .map(file -> folder.relativize(file.toPath()).toString())
                        .toList(),
                small ? set.fingerprint() : set.stamps()));
    }

    /** Leaves out what changes by working in a notebook: notebooks and stored runs. */
    static Stream<File> files(File folder, Predicate<File> wanted) {
        if (new File(folder, "run-copy.json").exists()) {
            return Stream.empty();
        }
        return Stream.of(requireNonNullElse(folder.listFiles(), new File[0]))
                .filter(file -> wanted.test(file) && !file.getName().endsWith(".ipynb"))
                .sorted()
                .flatMap(file -> Files.isDirectory(file.toPath(), LinkOption.NOFOLLOW_LINKS)
                        ? files(file, wanted)
                        : Stream.of(file).filter(File::isFile));
    }
}
