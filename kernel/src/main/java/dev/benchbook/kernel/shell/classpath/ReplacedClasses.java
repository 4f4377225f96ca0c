package dev.benchbook.kernel.shell.classpath;

import dev.benchbook.kernel.shell.jdk.JdkUnsafe;
import dev.benchbook.kernel.shell.jdk.WrapperClasses;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.jspecify.annotations.Nullable;

/**
 * Frees what the static fields of replaced classes hold. The JVM never unloads those classes, as all cells share a
 * class loader. A class is left alone while a variable or a thread can reach code that refers to it.
 */
public final class ReplacedClasses {
    /** A search that has seen this many objects gives up, and frees nothing. */
    private static final int MAX_OBJECTS = 500_000;

    private final CellLoader loader;
    private final Map<String, String> currentWrappers = new HashMap<>();
    private final Set<String> replaced = new HashSet<>();
    private final Map<Class<?>, long[]> offsets = new HashMap<>();
    private boolean due;

    public ReplacedClasses(CellLoader loader) {
        this.loader = loader;
    }

    public void loaded(String className) {
        String wrapper = WrapperClasses.of(className);
        String before = currentWrappers.put(WrapperClasses.declaration(wrapper), wrapper);
        if (before != null
                && !before.equals(wrapper)
                && statics(before).findAny().isPresent()) {
            replaced.add(before);
            due = true;
        }
    }

    /** Those of the classes nested in a wrapper. The wrapper's own are variables, which {@code VariableValues} frees. */
    private Stream<Field> statics(String wrapper) {
        return loader.loadedWithin(wrapper)
                .filter(type -> !type.getName().equals(wrapper))
                .flatMap(type -> Stream.of(type.getDeclaredFields()))
                .filter(field -> Modifier.isStatic(field.getModifiers())
                        && !field.getType().isPrimitive()
                        && !field.isSynthetic()
                        && !field.isEnumConstant()
                        && !field.getType().equals(String.class));
    }

    private Stream<Object> staticValues(String wrapper) {
        return statics(wrapper)
                .flatMap(field -> Stream.ofNullable(JdkUnsafe.get(field.getDeclaringClass(), JdkUnsafe.offset(field))));
    }

    /** Does nothing unless a class with static fields has been replaced since the last call. */
    public void release(Supplier<Stream<Object>> variables) {
        if (!due) {
            return;
        }
        due = false;
        Search search = new Search();
        variables.get().forEach(search::add);
        currentWrappers.values().stream().flatMap(this::staticValues).forEach(search::add);
        Thread.getAllStackTraces().forEach((thread, frames) -> {
            if (loader.equals(thread.getContextClassLoader())
                    && !thread.getName().equals("cell")) {
                search.add(thread);
            }
            Stream.of(frames).map(StackTraceElement::getClassName).forEach(search::use);
        });
        if (search.finish()) {
            for (String wrapper : List.copyOf(replaced)) {
                if (!search.used.contains(wrapper)) {
                    statics(wrapper)
                            .forEach(field -> JdkUnsafe.put(field.getDeclaringClass(), JdkUnsafe.offset(field), null));
                    replaced.remove(wrapper);
                }
            }
        }
    }

    /** Finds the wrappers whose code can still run. */
    private final class Search {
        private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        private final Deque<Object> open = new ArrayDeque<>();
        private final Set<String> used = new HashSet<>();

        void add(@Nullable Object object) {
            // The last three lead to every class and thread of the JVM.
            if (object == null) {
                return;
            }
            boolean end = object instanceof String
                    || (object instanceof Number && object.getClass().getClassLoader() == null)
                    || object instanceof ClassLoader
                    || object instanceof Module
                    || object instanceof ThreadGroup;
            if (!end && seen.size() < MAX_OBJECTS && seen.add(object)) {
                open.push(object);
            }
        }

        void use(String className) {
            String wrapper = WrapperClasses.of(className);
            if (!wrapper.isEmpty() && !used.contains(wrapper)) {
                WrapperClasses.closure(Set.of(wrapper), loader::references).stream()
                        .filter(used::add)
                        .flatMap(ReplacedClasses.this::staticValues)
                        .forEach(this::add);
            }
        }

        boolean finish() {
            while (!open.isEmpty()) {
                Object object = open.pop();
                if (object instanceof Object[] elements) {
                    Stream.of(elements).forEach(this::add);
                } else if (object instanceof Class<?> type) {
                    use(type.getName());
                } else {
                    use(object.getClass().getName());
                    for (long offset : offsets.computeIfAbsent(object.getClass(), ReplacedClasses::referenceOffsets)) {
                        add(JdkUnsafe.get(object, offset));
                    }
                }
            }
            return seen.size() < MAX_OBJECTS;
        }
    }

    private static long[] referenceOffsets(Class<?> type) {
        return FieldUtils.getAllFieldsList(type).stream()
                .filter(field -> !Modifier.isStatic(field.getModifiers())
                        && !field.getType().isPrimitive()
                        && !field.getDeclaringClass().equals(java.lang.ref.Reference.class))
                .mapToLong(JdkUnsafe::offset)
                .toArray();
    }
}
