package dev.benchbook.kernel.shell;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.instrument.ClassDefinition;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The class loader for compiled cells and added libraries. An added library overrides the kernel's copy. */
final class CellLoader extends URLClassLoader {
    /** Objects of these packages pass between cells and the kernel, so the parent class loader loads them. */
    private static final List<String> SHARED = List.of("java.", "dev.benchbook.", "tech.tablesaw.");

    private final Map<String, byte[]> compiled = new ConcurrentHashMap<>();

    CellLoader() {
        super(new URL[0], CellLoader.class.getClassLoader());
    }

    void add(Path library) {
        try {
            addURL(library.toUri().toURL());
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }

    void put(String name, byte[] bytes) {
        compiled.put(name, bytes);
    }

    /** Redefines classes in place, keeping their instances and static fields. Returns false if that is not possible. */
    boolean swap(Map<String, byte[]> classes) {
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
            boolean added = SHARED.stream().noneMatch(name::startsWith)
                    && findResource(name.replace('.', '/') + ".class") != null
                    && ClassLoader.getPlatformClassLoader().getResource(name.replace('.', '/') + ".class") == null;
            return added ? findClass(name) : super.loadClass(name, resolve);
        }
    }

    @Override
    public @Nullable URL getResource(String name) {
        URL added = findResource(name);
        return added != null ? added : super.getResource(name);
    }

    @SuppressWarnings("NullAway") // the resolver documents null as "not found"
    private byte[] interruptible(byte[] bytes) {
        return Bytecode.interruptible(bytes, ClassHierarchyResolver.ofResourceParsing(type -> {
            String path =
                    type.descriptorString().substring(1, type.descriptorString().length() - 1);
            byte[] own = compiled.get(path.replace('/', '.'));
            return own != null ? new ByteArrayInputStream(own) : getResourceAsStream(path + ".class");
        }));
    }
}
