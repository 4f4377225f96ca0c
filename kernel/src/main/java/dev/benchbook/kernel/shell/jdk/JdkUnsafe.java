package dev.benchbook.kernel.shell.jdk;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/** Reads and writes reference fields that reflection refuses, without initialising their class. */
public final class JdkUnsafe {
    private static final MethodHandle INSTANCE_OFFSET = method("objectFieldOffset", long.class, Field.class);
    private static final MethodHandle STATIC_OFFSET = method("staticFieldOffset", long.class, Field.class);
    private static final MethodHandle NAMED_OFFSET = method("objectFieldOffset", long.class, Class.class, String.class);
    private static final MethodHandle GET = method("getReference", Object.class, Object.class, long.class);
    private static final MethodHandle PUT =
            method("putReferenceVolatile", void.class, Object.class, long.class, Object.class);

    private JdkUnsafe() {}

    private static MethodHandle method(String name, Class<?> result, Class<?>... parameters) {
        InstrumentationAgent.open(Object.class.getModule(), "jdk.internal.misc");
        try {
            Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
            return MethodHandles.lookup()
                    .findVirtual(unsafe, name, MethodType.methodType(result, parameters))
                    .bindTo(unsafe.getMethod("getUnsafe").invoke(null));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Unsafe." + name, e);
        }
    }

    /** The offset of a field in its object, or of a static one in its Class. */
    public static long offset(Field field) {
        try {
            return (long)
                    (Modifier.isStatic(field.getModifiers()) ? STATIC_OFFSET : INSTANCE_OFFSET).invokeExact(field);
        } catch (Throwable e) {
            throw new LinkageError(field.getName(), e);
        }
    }

    /** The offset of a field that reflection does not list. */
    public static long offset(Class<?> type, String name) {
        try {
            return (long) NAMED_OFFSET.invokeExact(type, name);
        } catch (Throwable e) {
            throw new LinkageError(name, e);
        }
    }

    public static @Nullable Object get(Object owner, long offset) {
        try {
            return (Object) GET.invokeExact(owner, offset);
        } catch (Throwable e) {
            throw new LinkageError("Unsafe.getReference", e);
        }
    }

    public static void put(Object owner, long offset, @Nullable Object value) {
        try {
            PUT.invokeExact(owner, offset, value);
        } catch (Throwable e) {
            throw new LinkageError("Unsafe.putReference", e);
        }
    }
}
