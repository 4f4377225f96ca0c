package dev.benchbook.kernel.shell.jdk;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.instrument.ClassDefinition;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Changes methods of the JDK. */
final class Prologues {
    private Prologues() {}

    /** A class of the JDK, with code put at the start of the methods that have these names. */
    static ClassDefinition prepend(Class<?> type, Predicate<String> methods, Consumer<CodeBuilder> start) {
        CodeTransform transform = new CodeTransform() {
            @Override
            public void atStart(CodeBuilder code) {
                start.accept(code);
            }

            @Override
            public void accept(CodeBuilder code, CodeElement element) {
                code.with(element);
            }
        };
        try (InputStream in = requireNonNull(type.getResourceAsStream(type.getSimpleName() + ".class"))) {
            return new ClassDefinition(
                    type,
                    ClassFile.of()
                            .transformClass(
                                    ClassFile.of().parse(in.readAllBytes()),
                                    ClassTransform.transformingMethodBodies(
                                            method -> methods.test(
                                                    method.methodName().stringValue()),
                                            transform)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
