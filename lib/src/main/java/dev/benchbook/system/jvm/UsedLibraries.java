package dev.benchbook.system.jvm;

import static java.util.Objects.requireNonNull;

import dev.benchbook.model.BenchbookException;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.Utf8Entry;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Internal. Finds the libraries that a benchmark can reach: those with a class or a file that its code names, those that their code names
 * in turn, and those that provide a service in a package that any of that code names.
 */
public final class UsedLibraries {
    private static final Pattern NAME = Pattern.compile("(?<=L)[\\w$/]+(?=[;<])");
    private static final String SERVICES = "META-INF/services/";

    private UsedLibraries() {}

    /** Those of {@code offered} that these classes or the {@code given} libraries can reach, in their order. */
    public static List<Path> of(Path classes, List<Path> given, List<Path> offered) {
        Map<Path, List<String>> unused = new LinkedHashMap<>();
        offered.forEach(library -> unused.put(library, files(library, (name, _) -> Stream.of(name))));
        Set<String> named = new HashSet<>();
        List<Path> found = Stream.concat(Stream.of(classes), given.stream()).toList();
        while (!found.isEmpty() && !unused.isEmpty()) {
            found.forEach(library -> named.addAll(files(library, UsedLibraries::namesIn)));
            found = unused.keySet().stream()
                    .filter(library ->
                            requireNonNull(unused.get(library)).stream().anyMatch(file -> isNamed(file, named)))
                    .toList();
            found.forEach(unused::remove);
        }
        // A library finds a jar of native code or of data under names that it puts together.
        boolean any = unused.size() < offered.size() || !given.isEmpty();
        unused.values()
                .removeIf(files -> any
                        && files.stream()
                                .noneMatch(file -> file.endsWith(".class") && !file.endsWith("module-info.class")));
        return offered.stream().filter(library -> !unused.containsKey(library)).toList();
    }

    private static boolean isNamed(String file, Set<String> named) {
        return file.startsWith(SERVICES)
                ? named.contains(packageOf(file.substring(SERVICES.length()).replace('.', '/')))
                : named.contains(file) || (file.endsWith(".class") && named.contains(packageOf(file)));
    }

    private static String packageOf(String name) {
        return name.contains("/") ? name.substring(0, name.lastIndexOf('/') + 1) : name.replace(".class", "");
    }

    /** Each constant as a file's name, and the package of each that could be a class's. */
    private static Stream<String> namesIn(String name, Path file) throws IOException {
        if (!name.endsWith(".class") || name.startsWith("dev/benchbook/fork/")) {
            return Stream.empty();
        }
        return StreamSupport.stream(ClassFile.of().parse(file).constantPool().spliterator(), false)
                .flatMap(entry -> entry instanceof Utf8Entry text ? Stream.of(text.stringValue()) : Stream.empty())
                .flatMap(text -> Stream.concat(
                        Stream.of(text.replaceFirst("^/", ""), packageOf(text.replace('.', '/'))),
                        NAME.matcher(text).results().map(type -> packageOf(type.group()))));
    }

    private interface Reader {
        Stream<String> read(String name, Path file) throws IOException;
    }

    private static List<String> files(Path library, Reader reader) {
        try (FileSystem jar = Files.isDirectory(library) ? null : FileSystems.newFileSystem(library);
                Stream<Path> all = Files.walk(jar == null ? library : jar.getPath("/"))) {
            Path root = jar == null ? library : jar.getPath("/");
            Set<String> texts = new HashSet<>();
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                reader.read(root.relativize(file).toString(), file).forEach(texts::add);
            }
            return List.copyOf(texts);
        } catch (IOException | IllegalArgumentException e) {
            throw new BenchbookException(
                    "Cannot read the library " + library + " (" + e.getMessage() + "). Build or fetch it again.", e);
        }
    }
}
