package dev.benchbook.fork;

import java.lang.reflect.Modifier;
import org.openjdk.jol.info.ClassLayout;
import org.openjdk.jol.info.FieldLayout;
import org.openjdk.jol.vm.VM;

/** Prints the layout of the class that its argument names. It is compiled with the benchmark, to run in its JVM. */
public final class LayoutMain {
    public static void main(String[] arguments) throws ReflectiveOperationException {
        Class<?> type = Class.forName(arguments[0], false, LayoutMain.class.getClassLoader());
        ClassLayout layout = ClassLayout.parseClass(type);
        System.out.println(
                "object " + layout.instanceSize() + " " + layout.headerSize() + " " + VM.current().objectAlignment());
        for (FieldLayout field : layout.fields()) {
            System.out.println(
                    "field " + field.offset() + " " + field.size() + " " + isVolatile(type, field) + " " + field.name());
        }
    }

    private static boolean isVolatile(Class<?> type, FieldLayout field) throws NoSuchFieldException {
        return type.getName().equals(field.hostClass()) || field.hostClass().equals(type.getCanonicalName())
                ? Modifier.isVolatile(type.getDeclaredField(field.name()).getModifiers())
                : isVolatile(type.getSuperclass(), field);
    }
}
