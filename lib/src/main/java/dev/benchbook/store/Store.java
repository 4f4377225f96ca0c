package dev.benchbook.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.run.Run;
import java.io.File;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Internal. The results directory: a subdirectory for each experiment, and in that one for each run. */
public final class Store {
    private static final DateTimeFormatter ID =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss-SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

    private final Path root;

    public Store(Path root) {
        this.root = root;
    }

    /** {@code results} in the working directory, unless the system property benchbook.results names another. */
    public static Store current() {
        return new Store(
                Path.of(System.getProperty("benchbook.results", "results")).toAbsolutePath());
    }

    public Path root() {
        return root;
    }

    /** An id that sorts by time. */
    public static String idAt(Instant time) {
        return ID.format(time);
    }

    public RunDirectory run(String name, String id) {
        return new RunDirectory(directory(name).resolve(encode(id)));
    }

    private Path directory(String name) {
        return root.resolve(encode(name));
    }

    /** Encodes any name as a single safe path component. */
    private static String encode(String name) {
        return URLEncoder.encode(name, UTF_8).replace("*", "%2A").replaceFirst("^\\.", "%2E");
    }

    public List<String> names() {
        return subdirectories(root).stream()
                .filter(directory -> directory.matches("([^%]|%\\p{XDigit}{2})+"))
                .map(directory -> URLDecoder.decode(directory, UTF_8))
                .filter(name -> !ids(name).isEmpty())
                .toList();
    }

    /** The runs of an experiment, oldest first. */
    public List<String> ids(String name) {
        return subdirectories(directory(name)).stream()
                .filter(id -> run(name, id).exists())
                .toList();
    }

    /** The runs with this fingerprint, newest first. Unreadable runs are skipped. */
    public Stream<Run> runs(String name, String fingerprint) {
        return runs(name, header -> header.fingerprint().equals(fingerprint));
    }

    /** The same, for the runs with such a header. */
    public Stream<Run> runs(String name, Predicate<Run.Header> wanted) {
        return ids(name).reversed().stream().map(id -> run(name, id)).flatMap(directory -> {
            try {
                return wanted.test(directory.header()) ? Stream.of(directory.read()) : Stream.empty();
            } catch (BenchbookException e) {
                return Stream.empty();
            }
        });
    }

    private static List<String> subdirectories(Path parent) {
        return Arrays.stream(requireNonNullElse(parent.toFile().listFiles(File::isDirectory), new File[0]))
                .map(File::getName)
                .sorted()
                .toList();
    }
}
