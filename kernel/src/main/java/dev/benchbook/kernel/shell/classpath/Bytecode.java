package dev.benchbook.kernel.shell.classpath;

import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.Instruction;
import java.lang.classfile.MethodModel;
import java.lang.constant.ConstantDescs;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the classes that JShell compiles. */
final class Bytecode {
    private static final Pattern GENERATION = Pattern.compile("(\\$JShell\\$\\d+)[A-Z]+");
    private static final Pattern ANONYMOUS = Pattern.compile("\\$JShell\\$\\d+[A-Z]*\\$(.*\\$)?\\d.*");

    private static final Pattern CONTAINER =
            Pattern.compile("\\[.*|Ljava/util/(concurrent/(atomic/)?)?\\w+;|Ljava/lang/StringBu\\w+;");

    private Bytecode() {}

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

    /** Whether the class has a static field that can be assigned, or that holds an array or a container. */
    static boolean hasStaticState(byte[] bytes) {
        return ClassFile.of().parse(bytes).fields().stream()
                .filter(field ->
                        field.flags().has(AccessFlag.STATIC) && !field.flags().has(AccessFlag.SYNTHETIC))
                .anyMatch(field -> !field.flags().has(AccessFlag.FINAL)
                        || CONTAINER.matcher(field.fieldType().stringValue()).matches());
    }
}
