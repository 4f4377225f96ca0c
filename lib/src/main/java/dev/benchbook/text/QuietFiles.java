package dev.benchbook.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Internal. Files that may be gone at any moment, such as a log or those of a process in /proc. A missing one is no error. */
public final class QuietFiles {
    private QuietFiles() {}

    /** The text, stripped. */
    public static Optional<String> read(Path file) {
        try (InputStream in = new FileInputStream(file.toFile())) {
            // Files.readAllBytes relies on the file size or reads one byte first, which fails for some /proc files.
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            in.transferTo(bytes);
            return Optional.of(bytes.toString(UTF_8).strip());
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    /** The names in a directory that match a regular expression, the shortest first. */
    public static List<String> list(Path directory, String pattern) {
        return Arrays.stream(requireNonNullElse(directory.toFile().list(), new String[0]))
                .filter(name -> name.matches(pattern))
                .sorted(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()))
                .toList();
    }
}
