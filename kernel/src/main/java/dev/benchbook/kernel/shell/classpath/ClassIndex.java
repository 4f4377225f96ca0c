package dev.benchbook.kernel.shell.classpath;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.model.BenchbookException;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.Enumeration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import org.jspecify.annotations.Nullable;

/**
 * The classes that cells compile against, by package. The compiler would repeatedly open and search each jar as a file
 * system; this reads each jar's central directory once, and shares it with the class loader.
 */
public final class ClassIndex {
    private static final Set<String> DEFAULT_IMPORT_ROOTS = Set.of("", "REPL", "java", "jdk", "dev", "tech");

    private final Deque<Path> unread = new ArrayDeque<>();

    /** In the order of the cells' class loader: Benchbook and Tablesaw, the added libraries, and the kernel's other jars. */
    private final List<Function<String, List<JavaFileObject>>> libraries = new CopyOnWriteArrayList<>();

    private final List<Path> paths = new CopyOnWriteArrayList<>();

    public ClassIndex() {
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            Path path = Path.of(entry).toAbsolutePath();
            add(path);
            listedIn(path).forEach(this::addKernelJar);
        }
    }

    private static List<Path> listedIn(Path path) {
        try (JarFile jar = new JarFile(path.toFile(), false)) {
            String listed =
                    requireNonNullElse(jar.getManifest().getMainAttributes().getValue("Class-Path"), "");
            return Arrays.stream(listed.split(" "))
                    .filter(name -> !name.isEmpty())
                    .map(path::resolveSibling)
                    .toList();
        } catch (IOException e) {
            return List.of();
        }
    }

    public void add(Path library) {
        libraries.add(paths.size(), open(library));
        paths.add(library);
    }

    private static Function<String, List<JavaFileObject>> open(Path library) {
        try {
            return Files.isDirectory(library) ? name -> inDirectory(library, name) : new Jar(library);
        } catch (IOException e) {
            throw new BenchbookException(
                    library + " is neither a jar nor a folder of classes (" + e.getMessage() + ").", e);
        }
    }

    /** The default imports need few of the kernel's jars. The others are read lazily, when code may refer to them. */
    private void addKernelJar(Path jar) {
        if (String.valueOf(jar.getFileName()).matches("(benchbook|tablesaw).*")) {
            add(jar);
        } else {
            unread.add(jar);
        }
    }

    /**
     * The paths to index for completion. The kernel's other jars are omitted: indexing them takes seconds of CPU time
     * while the kernel should be idle.
     */
    List<Path> paths() {
        return List.copyOf(paths);
    }

    List<JavaFileObject> list(String packageName) {
        while (!unread.isEmpty() && !DEFAULT_IMPORT_ROOTS.contains(packageName.split("\\.", -1)[0])) {
            libraries.addLast(open(unread.removeFirst()));
        }
        List<JavaFileObject> found = new ArrayList<>();
        for (Function<String, List<JavaFileObject>> library : libraries) {
            found.addAll(library.apply(packageName));
        }
        return found;
    }

    private static List<JavaFileObject> inDirectory(Path directory, String packageName) {
        String prefix = packageName.isEmpty() ? "" : packageName.replace('.', '/') + "/";
        return Arrays.stream(
                        requireNonNullElse(directory.resolve(prefix).toFile().list(), new String[0]))
                .filter(name -> name.endsWith(".class"))
                .<JavaFileObject>map(
                        name -> new Entry(prefix + name, () -> Files.newInputStream(directory.resolve(prefix + name))))
                .toList();
    }

    private static final class Jar implements Function<String, List<JavaFileObject>> {
        private final JarFile jar;
        private final Set<String> packages = new HashSet<>();
        private final Map<String, List<JavaFileObject>> listed = new ConcurrentHashMap<>();

        Jar(Path path) throws IOException {
            jar = new JarFile(path.toFile(), false);
            String directory = "";
            for (Enumeration<JarEntry> entries = jar.entries(); entries.hasMoreElements(); ) {
                String name = entries.nextElement().getName();
                if (name.endsWith(".class") && (packages.isEmpty() || !isDirectlyIn(directory, name))) {
                    directory = name.substring(0, name.lastIndexOf('/') + 1);
                    packages.add(directory);
                }
            }
        }

        private static boolean isDirectlyIn(String directory, String name) {
            return name.startsWith(directory) && name.indexOf('/', directory.length()) < 0;
        }

        @Override
        public List<JavaFileObject> apply(String packageName) {
            String directory = packageName.isEmpty() ? "" : packageName.replace('.', '/') + "/";
            return !packages.contains(directory)
                    ? List.of()
                    : listed.computeIfAbsent(
                            directory,
                            _ -> jar.stream()
                                    .filter(entry -> entry.getName().endsWith(".class")
                                            && isDirectlyIn(directory, entry.getName()))
                                    .<JavaFileObject>map(entry -> new Entry(entry.getName(), cachingOpener(entry)))
                                    .toList());
        }

        /** Caches the class's bytes, because every compilation rereads the imported classes. */
        private Opener cachingOpener(JarEntry entry) {
            AtomicReference<byte @Nullable []> bytes = new AtomicReference<>();
            return () -> {
                if (bytes.get() == null) {
                    try (InputStream in = jar.getInputStream(entry)) {
                        bytes.set(in.readAllBytes());
                    }
                }
                return new ByteArrayInputStream(requireNonNull(bytes.get()));
            };
        }
    }

    private interface Opener {
        InputStream open() throws IOException;
    }

    static final class Entry extends SimpleJavaFileObject {
        private static final URI PLACEHOLDER_URI = URI.create("class:/library");

        private final String path;
        private final Opener opener;

        private Entry(String path, Opener opener) {
            super(PLACEHOLDER_URI, Kind.CLASS);
            this.path = path;
            this.opener = opener;
        }

        String binaryName() {
            return path.substring(0, path.length() - Kind.CLASS.extension.length())
                    .replace('/', '.');
        }

        @Override
        public String getName() {
            return path;
        }

        @Override
        public InputStream openInputStream() throws IOException {
            return opener.open();
        }
    }
}
