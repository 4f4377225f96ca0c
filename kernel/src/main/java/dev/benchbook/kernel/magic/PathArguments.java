package dev.benchbook.kernel.magic;

import dev.benchbook.model.BenchbookException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/** The paths and patterns that magics take. */
final class PathArguments {
    private PathArguments() {}

    /** One path, which may be in double quotes or start with a tilde. */
    static Path path(String typed) {
        String given = typed.replaceFirst("^\"(.*)\"$", "$1");
        return Path.of(given.startsWith("~/") ? System.getProperty("user.home") + given.substring(1) : given)
                .toAbsolutePath()
                .normalize();
    }

    /** The file of that name, or else those that the glob matches, in order. */
    static List<Path> matches(String typed) {
        Path pattern = path(typed);
        if (Files.exists(pattern)) {
            return List.of(pattern);
        }
        Path base = Stream.iterate(pattern, Path::getParent)
                .filter(Files::exists)
                .findFirst()
                .orElseThrow();
        Path glob = base.relativize(pattern);
        try (Stream<Path> below = Files.walk(
                base,
                glob.toString().contains("**") ? Integer.MAX_VALUE : glob.getNameCount(),
                FileVisitOption.FOLLOW_LINKS)) {
            PathMatcher matcher = base.getFileSystem()
                    .getPathMatcher("glob:" + glob.toString().replace("**/", "{**/,}"));
            return below.filter(file -> matcher.matches(base.relativize(file)))
                    .sorted()
                    .toList();
        } catch (IOException | UncheckedIOException | PatternSyntaxException e) {
            throw new BenchbookException(
                    "Cannot look for " + typed + ": " + e.getMessage() + ". Give a pattern such as lib/*.jar.", e);
        }
    }
}
