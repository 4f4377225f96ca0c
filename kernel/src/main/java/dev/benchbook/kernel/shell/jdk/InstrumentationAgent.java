package dev.benchbook.kernel.shell.jdk;

import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The Java agent, named in the jar's manifest. Holds the {@link Instrumentation} used to redefine classes. */
public final class InstrumentationAgent {
    private static volatile @Nullable Instrumentation instrumentation;

    private InstrumentationAgent() {}

    public static void agentmain(String arguments, Instrumentation given) {
        instrumentation = given;
    }

    /** Redefines loaded classes, all or none. Returns false on failure, as when a field or a signature differs. */
    public static boolean redefine(List<ClassDefinition> definitions) {
        Instrumentation jvm = instrumentation;
        if (jvm == null) {
            return false;
        }
        try {
            jvm.redefineClasses(definitions.toArray(ClassDefinition[]::new));
            return true;
        } catch (ClassNotFoundException | UnmodifiableClassException | UnsupportedOperationException | LinkageError e) {
            return false;
        }
    }

    /** Lets the kernel use a package of the JDK by reflection, and lets that call the kernel. Cells gain no access. */
    static boolean open(Module module, String packageName) {
        Instrumentation jvm = instrumentation;
        if (jvm != null) {
            Set<Module> kernel = Set.of(InstrumentationAgent.class.getModule());
            jvm.redefineModule(module, kernel, Map.of(), Map.of(packageName, kernel), Set.of(), Map.of());
        }
        return jvm != null;
    }
}
