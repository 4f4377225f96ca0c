package dev.benchbook.kernel.shell;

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
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import org.jspecify.annotations.Nullable;

/**
 * The classes that cells compile against, by package. The compiler's own view of a jar is a file system that it builds
 * and searches again and again; this reads each jar's directory once, and shares it with the class loader.
 */
final class ClassIndex {
    private static final Set<String> PRELUDE_ROOTS = Set.of("", "REPL", "java", "jdk", "dev", "tech");

    private final Deque<Path> unread = new ArrayDeque<>();

    /** Later libraries come first, as they do for the cells' class loader. */
    private final Deque<Function<String, List<JavaFileObject>>> libraries = new ConcurrentLinkedDeque<>();

    private final List<Path> paths = new CopyOnWriteArrayList<>();

    ClassIndex() {
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            Path path = Path.of(entry).toAbsolutePath();
            add(path);
            listedIn(path).forEach(this::addOwn);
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

    void add(Path library) {
        libraries.addFirst(open(library));
        paths.add(library);
    }

    private static Function<String, List<JavaFileObject>> open(Path library) {
        try {
            return Files.isDirectory(library) ? name -> inFolder(library, name) : new Jar(library);
        } catch (IOException e) {
            throw new BenchbookException(
                    library + " is neither a jar nor a folder of classes (" + e.getMessage() + ").", e);
        }
    }

    /** The imports of a fresh notebook need few of the kernel's jars. The others are read when code reaches for them. */
    private void addOwn(Path jar) {
        if (String.valueOf(jar.getFileName()).matches("(benchbook|tablesaw).*")) {
            add(jar);
        } else {
            unread.add(jar);
        }
    }

    /** What completion indexes. Indexing the kernel's other jars would keep it busy for seconds when it should be idle. */
    List<Path> paths() {
        return List.copyOf(paths);
    }

    List<JavaFileObject> list(String packageName) {
        while (!unread.isEmpty() && !PRELUDE_ROOTS.contains(packageName.split("\\.", -1)[0])) {
            libraries.addLast(open(unread.removeFirst()));
        }
        List<JavaFileObject> found = new ArrayList<>();
        for (Function<String, List<JavaFileObject>> library : libraries) {
            found.addAll(library.apply(packageName));
        }
        return found;
    }

    private static List<JavaFileObject> inFolder(Path folder, String packageName) {
        String prefix = packageName.isEmpty() ? "" : packageName.replace('.', '/') + "/";
        return Arrays.stream(requireNonNullElse(folder.resolve(prefix).toFile().list(), new String[0]))
                .filter(name -> name.endsWith(".class"))
                .<JavaFileObject>map(
                        name -> new Entry(prefix + name, () -> Files.newInputStream(folder.resolve(prefix + name))))
                .toList();
    }

    private static final class Jar implements Function<String, List<JavaFileObject>> {
        private final JarFile jar;
        private final Set<String> packages = new HashSet<>();
        private final Map<String, List<JavaFileObject>> listed = new ConcurrentHashMap<>();

        Jar(Path path) throws IOException {
            jar = new JarFile(path.toFile(), false);
            String folder = "";
            for (Enumeration<JarEntry> entries = jar.entries(); entries.hasMoreElements(); ) {
                String name = entries.nextElement().getName();
                if (name.endsWith(".class") && (packages.isEmpty() || !isDirectlyIn(folder, name))) {
                    folder = name.substring(0, name.lastIndexOf('/') + 1);
                    packages.add(folder);
                }
            }
        }

        private static boolean isDirectlyIn(String folder, String name) {
            return name.startsWith(folder) && name.indexOf('/', folder.length()) < 0;
        }

        @Override
        public List<JavaFileObject> apply(String packageName) {
            String folder = packageName.isEmpty() ? "" : packageName.replace('.', '/') + "/";
            return !packages.contains(folder)
                    ? List.of()
                    : listed.computeIfAbsent(
                            folder,
                            _ -> jar.stream()
                                    .filter(entry ->
                                            entry.getName().endsWith(".class") && isDirectlyIn(folder, entry.getName()))
                                    .<JavaFileObject>map(entry -> new Entry(entry.getName(), remembered(entry)))
                                    .toList());
        }

        /** Each run of the compiler reads the imported classes again. */
        private Opener remembered(JarEntry entry) {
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
        private static final URI NOWHERE = URI.create("class:/library");

        private final String path;
        private final Opener opener;

        private Entry(String path, Opener opener) {
            super(NOWHERE, Kind.CLASS);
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
