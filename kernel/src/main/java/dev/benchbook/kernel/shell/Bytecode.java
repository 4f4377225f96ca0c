package dev.benchbook.kernel.shell;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeModel;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.FieldModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.lang.instrument.ClassDefinition;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Reads and rewrites the classes that JShell compiles. */
final class Bytecode {
    private static final ClassDesc INTERRUPT_CHECK = ClassDesc.of(InterruptCheck.class.getName());
    private static final MethodTypeDesc WATCH =
            MethodTypeDesc.of(ConstantDescs.CD_void, ClassDesc.of("java.sql.Statement"));
    private static final Pattern RETURNS_STATEMENT = Pattern.compile(".*\\)Ljava/sql/(Prepared|Callable)?Statement;");
    private static final Pattern GENERATION = Pattern.compile("(\\$JShell\\$\\d+)[A-Z]+");
    private static final Pattern ANONYMOUS = Pattern.compile("\\$JShell\\$\\d+[A-Z]*\\$(.*\\$)?\\d.*");

    private static final Pattern CONTAINER =
            Pattern.compile("\\[.*|Ljava/util/(concurrent/(atomic/)?)?\\w+;|Ljava/lang/StringBu\\w+;");

    private Bytecode() {}

    /** Returns the class with calls to {@link InterruptCheck} inserted. */
    static byte[] interruptible(byte[] original, ClassHierarchyResolver hierarchy) {
        ClassFile files = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(hierarchy));
        try {
            return files.transformClass(
                    files.parse(original),
                    ClassTransform.transformingMethodBodies(CodeTransform.ofStateful(Checkpoints::new)));
        } catch (IllegalArgumentException e) {
            return original; // a method is at the 64 kB limit; ForcedStop can still stop it
        }
    }

    /**
     * Whether the class can safely be redefined in place. It cannot if a static initialiser differs, since that would
     * not run again; if a lambda or an anonymous class differs, since existing objects would change their behaviour; or
     * if a field's type arguments differ.
     */
    static boolean maySwap(byte[] before, byte[] after) {
        return fixedParts(before).equals(fixedParts(after));
    }

    private static List<String> fixedParts(byte[] bytes) {
        ClassModel model = ClassFile.of().parse(bytes);
        List<String> parts = new ArrayList<>();
        for (FieldModel field : model.fields()) {
            field.findAttribute(Attributes.signature())
                    .ifPresent(type -> parts.add(type.signature().stringValue()));
            field.findAttribute(Attributes.constantValue())
                    .ifPresent(value -> parts.add(value.constant().toString()));
        }
        boolean anonymous =
                ANONYMOUS.matcher(model.thisClass().asInternalName()).find();
        for (MethodModel method : model.methods()) {
            String name = method.methodName().stringValue();
            if (anonymous || name.startsWith("lambda$") || name.equals(ConstantDescs.CLASS_INIT_NAME)) {
                method.code().stream()
                        .flatMap(CodeModel::elementStream)
                        .filter(Instruction.class::isInstance)
                        .forEach(instruction -> parts.add(
                                GENERATION.matcher(instruction.toString()).replaceAll("$1")));
            }
        }
        return parts;
    }

    private static final class Checkpoints implements CodeTransform {
        private final Set<Label> seenLabels = new HashSet<>();

        @Override
        public void atStart(CodeBuilder code) {
            code.invokestatic(INTERRUPT_CHECK, "pass", ConstantDescs.MTD_void);
        }

        @Override
        public void accept(CodeBuilder code, CodeElement element) {
            if (element instanceof LabelTarget target) {
                seenLabels.add(target.label());
            } else if (element instanceof BranchInstruction branch && seenLabels.contains(branch.target())) {
                atStart(code);
            }
            code.with(element);
            if (element instanceof InvokeInstruction call
                    && RETURNS_STATEMENT.matcher(call.type().stringValue()).matches()) {
                code.dup().invokestatic(INTERRUPT_CHECK, "watch", WATCH);
            }
        }
    }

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

    /** Whether the class has a static field that can be assigned, or that holds an array or a container. */
    static boolean hasStaticState(byte[] bytes) {
        return ClassFile.of().parse(bytes).fields().stream()
                .filter(field ->
                        field.flags().has(AccessFlag.STATIC) && !field.flags().has(AccessFlag.SYNTHETIC))
                .anyMatch(field -> !field.flags().has(AccessFlag.FINAL)
                        || CONTAINER.matcher(field.fieldType().stringValue()).matches());
    }
}
