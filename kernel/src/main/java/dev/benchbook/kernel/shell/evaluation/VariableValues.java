package dev.benchbook.kernel.shell.evaluation;

import java.lang.reflect.Field;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The values of the notebook's variables. JShell keeps each in a static field of a wrapper class, and loses it whenever
 * it replaces that class. This copies the value to the new field, or records the variable as lost.
 */
public final class VariableValues {
    private static final Pattern HOLDER = Pattern.compile("REPL\\.\\$JShell\\$\\d+[A-Z]*");

    private final Map<String, Field> fields = new ConcurrentHashMap<>();
    private final SequencedSet<String> lost = new LinkedHashSet<>();

    void loaded(String className, ClassLoader loader) {
        if (!HOLDER.matcher(className).matches()) {
            return;
        }
        try {
            for (Field field : loader.loadClass(className).getDeclaredFields()) {
                if (!field.isSynthetic()) {
                    field.setAccessible(true);
                    transfer(fields.put(field.getName(), field), field);
                }
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(className, e);
        }
    }

    private void transfer(@Nullable Field from, Field to) throws IllegalAccessException {
        Object value = from == null ? null : from.get(null);
        if (from == null || value == null) {
            return;
        }
        boolean sameType =
                from.getGenericType().getTypeName().equals(to.getGenericType().getTypeName());
        if (sameType || to.getGenericType() instanceof Class) {
            try {
                to.set(null, value);
                from.set(null, from.getType().isPrimitive() ? value : null); // the old class is never unloaded
                return;
            } catch (IllegalArgumentException e) {
                // The value does not fit the new type.
            }
        }
        lost.add(to.getName());
    }

    @Nullable
    public Object get(String name) {
        try {
            Field field = fields.get(name);
            return field == null ? null : field.get(null);
        } catch (IllegalAccessException e) {
            throw new LinkageError(name, e);
        }
    }

    String typeName(String name) {
        Field field = fields.get(name);
        return field == null
                ? ""
                : ErrorMessages.plain(field.getGenericType().getTypeName()).replace('$', '.');
    }

    /** Releases the value of a dropped variable, so that it can be garbage collected. */
    void forget(String name) {
        Field field = fields.remove(name);
        try {
            if (field != null && !field.getType().isPrimitive()) {
                field.set(null, null);
            }
        } catch (IllegalAccessException e) {
            throw new LinkageError(name, e);
        }
    }

    /** The variables that have lost their values and that the user has not been told of. */
    SequencedSet<String> lost() {
        return lost;
    }
}
