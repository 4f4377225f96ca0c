package dev.benchbook.kernel.shell.classpath;

import static java.util.Objects.requireNonNull;

import dev.benchbook.kernel.shell.interrupt.Checkpoints;
import dev.benchbook.kernel.shell.jdk.InstrumentationAgent;
import dev.benchbook.kernel.shell.jdk.WrapperClasses;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.instrument.ClassDefinition;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The class loader for compiled cells and added libraries. An added library overrides the kernel's copy. */
public final class CellLoader extends URLClassLoader {
    /** Objects of these packages pass between cells and the kernel, so the parent class loader loads them. */
    private static final List<String> SHARED = List.of("java.", "dev.benchbook.", "tech.tablesaw.");

    private final NavigableMap<String, byte[]> compiled = new ConcurrentSkipListMap<>();

    public CellLoader() {
        super(new URL[0], CellLoader.class.getClassLoader());
    }

    public void add(Path library) {
        try {
            addURL(library.toUri().toURL());
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A library whose classes are used in place of some in this jar, which has not been added yet. */
    public Optional<String> shadowing(Path jar) {
        try (JarFile file = new JarFile(jar.toFile(), false)) {
            return file.stream()
                    .map(JarEntry::getName)
                    .filter(name ->
                            name.endsWith(".class") && !name.startsWith("META-INF/") && !name.endsWith("-info.class"))
                    .flatMap(name -> Stream.ofNullable(settledSource(name)))
                    .map(url -> url.getPath().replaceFirst("!/.*", "").replaceFirst(".*/", ""))
                    .filter(name -> name.endsWith(".jar"))
                    .findFirst();
        } catch (IOException e) {
            return Optional.empty(); // a folder
        }
    }

    /** Where a class comes from, if adding a library can no longer change that. */
    private @Nullable URL settledSource(String classFile) {
        String name =
                classFile.substring(0, classFile.length() - ".class".length()).replace('/', '.');
        boolean shared = SHARED.stream().anyMatch(name::startsWith);
        URL added = shared ? null : findResource(classFile);
        return added == null && (shared || findLoadedClass(name) != null)
                ? getParent().getResource(classFile)
                : added;
    }

    Stream<Class<?>> loadedWithin(String wrapper) {
        return WrapperClasses.within(wrapper, compiled).keySet().stream()
                .flatMap(name -> Stream.ofNullable(findLoadedClass(name)));
    }

    /** The wrappers that the code in this one refers to. */
    Stream<String> references(String wrapper) {
        return WrapperClasses.within(wrapper, compiled).values().stream()
                .flatMap(bytes -> WrapperClasses.namedIn(bytes).stream());
    }

    public boolean hasStaticState(String wrapper) {
        return WrapperClasses.within(wrapper, compiled).values().stream().anyMatch(Bytecode::hasStaticState);
    }

    public boolean has(String name) {
        return compiled.containsKey(name);
    }

    public void put(String name, byte[] bytes) {
        compiled.put(name, bytes);
    }

    /** Redefines classes in place, keeping their instances and static fields. Returns false if that is not possible. */
    public boolean swap(Map<String, byte[]> classes) {
        if (!classes.entrySet().stream()
                .allMatch(entry -> Bytecode.maySwap(requireNonNull(compiled.get(entry.getKey())), entry.getValue()))) {
            return false;
        }
        List<ClassDefinition> definitions = new ArrayList<>();
        classes.forEach((name, bytes) -> {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                definitions.add(new ClassDefinition(loaded, interruptible(bytes)));
            }
        });
        boolean swapped = InstrumentationAgent.redefine(definitions);
        if (swapped) {
            compiled.putAll(classes);
        }
        return swapped;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            byte[] bytes = compiled.get(name);
            if (bytes != null) {
                byte[] code = interruptible(bytes);
                return defineClass(name, code, 0, code.length);
            }
            return isAdded(name) ? findClass(name) : super.loadClass(name, resolve);
        }
    }

    @Override
    public @Nullable URL getResource(String name) {
        URL added = findResource(name);
        return added != null ? added : super.getResource(name);
    }

    /** If an added library defines a service, the kernel's providers implement another type of that name, and are left out. */
    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        String service = StringUtils.substringAfter(name, "META-INF/services/");
        return !service.isEmpty() && isAdded(service) ? findResources(name) : super.getResources(name);
    }

    private boolean isAdded(String className) {
        String file = className.replace('.', '/') + ".class";
        return SHARED.stream().noneMatch(className::startsWith)
                && findResource(file) != null
                && ClassLoader.getPlatformClassLoader().getResource(file) == null;
    }

    @SuppressWarnings("NullAway") // the resolver documents null as "not found"
    private byte[] interruptible(byte[] bytes) {
        return Checkpoints.addTo(bytes, ClassHierarchyResolver.ofResourceParsing(type -> {
            String path =
                    type.descriptorString().substring(1, type.descriptorString().length() - 1);
            byte[] own = compiled.get(path.replace('/', '.'));
            return own != null ? new ByteArrayInputStream(own) : getResourceAsStream(path + ".class");
        }));
    }
}
