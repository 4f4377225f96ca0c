package dev.benchbook.kernel.shell.jdk;

import static java.lang.constant.ConstantDescs.CD_Collection;
import static java.lang.constant.ConstantDescs.CD_List;
import static java.lang.constant.ConstantDescs.CD_Map;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;

import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.Field;
import java.util.List;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;

/** All that the kernel knows of JShell's internals. On a JDK where those differ nothing is changed, and the user is told. */
public final class JShellPatches {
    public static final String NOTICE =
            "Benchbook could not adapt the JShell of Java " + Runtime.version().feature()
                    + ". A long notebook will slow down, and a class that is declared again keeps its static fields. Use Java 25, or a newer Benchbook.";

    private static final ClassDesc SCOPE = ClassDesc.of(CompilationScope.class.getName());

    private JShellPatches() {}

    /** Passes each compilation's imports and classes through {@link CompilationScope}. Returns whether it could. */
    @SuppressWarnings("ReturnValueIgnored")
    public static boolean install() {
        try {
            Class<?> wraps = Class.forName("jdk.jshell.OuterWrapMap");
            Class<?> files = Class.forName("jdk.jshell.MemoryFileManager");
            Class<?> compound = Class.forName("jdk.jshell.Wrap$CompoundWrap");
            // Each of these throws if the code below would not link.
            wraps.getDeclaredMethod("wrappedInClass", String.class, String.class, List.class);
            files.getDeclaredMethod("generatedClasses");
            files.getDeclaredField("classObjects");
            compound.getDeclaredConstructor(Object[].class);
            compound.getDeclaredMethod("wrapped");
            Snippet.class.getDeclaredField("seq");
            return InstrumentationAgent.open(JShell.class.getModule(), "jdk.jshell")
                    && InstrumentationAgent.redefine(List.of(
                            Prologues.prepend(
                                    wraps,
                                    "wrappedInClass"::equals,
                                    code -> filterImports(code, ClassDesc.of(compound.getName()))),
                            Prologues.prepend(
                                    files,
                                    "generatedClasses"::equals,
                                    code -> filterClasses(code, ClassDesc.of(files.getName())))));
        } catch (ReflectiveOperationException e) {
            return false;
        }
    }

    /** {@code imports = CompilationScope.imports(imports, new CompoundWrap(wraps.toArray()).wrapped());} */
    private static void filterImports(CodeBuilder code, ClassDesc compound) {
        code.aload(2)
                .new_(compound)
                .dup()
                .aload(3)
                .invokeinterface(CD_List, "toArray", MethodTypeDesc.of(CD_Object.arrayType()))
                .invokespecial(compound, INIT_NAME, MethodTypeDesc.of(CD_void, CD_Object.arrayType()))
                .invokevirtual(compound, "wrapped", MethodTypeDesc.of(CD_String))
                .invokestatic(SCOPE, "imports", MethodTypeDesc.of(CD_String, CD_String, CD_String))
                .astore(2);
    }

    /** {@code return CompilationScope.classes(classObjects);} */
    private static void filterClasses(CodeBuilder code, ClassDesc files) {
        code.aload(0)
                .getfield(files, "classObjects", CD_Map)
                .invokestatic(SCOPE, "classes", MethodTypeDesc.of(CD_Collection, CD_Map))
                .areturn();
    }

    /** Makes the next declaration of this type a new class, where JShell would keep the old one if it could. */
    public static void replaceNextTime(Snippet declaration) {
        try {
            Field sequence = Snippet.class.getDeclaredField("seq");
            if (sequence.trySetAccessible()) {
                sequence.setInt(declaration, sequence.getInt(declaration) + 1);
            }
        } catch (ReflectiveOperationException e) {
            // install() has told of that.
        }
    }
}
