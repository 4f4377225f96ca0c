package dev.benchbook.kernel.shell.interrupt;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Label;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.LabelTarget;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Inserts calls to {@link InterruptCheck} where a method begins and where a loop goes round. */
public final class Checkpoints implements CodeTransform {
    private static final ClassDesc INTERRUPT_CHECK = ClassDesc.of(InterruptCheck.class.getName());
    private static final MethodTypeDesc WATCH =
            MethodTypeDesc.of(ConstantDescs.CD_void, ClassDesc.of("java.sql.Statement"));
    private static final Pattern RETURNS_STATEMENT = Pattern.compile(".*\\)Ljava/sql/(Prepared|Callable)?Statement;");

    private final Set<Label> seenLabels = new HashSet<>();

    private Checkpoints() {}

    /** Returns the class with calls to {@link InterruptCheck} inserted. */
    public static byte[] addTo(byte[] original, ClassHierarchyResolver hierarchy) {
        ClassFile files = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(hierarchy));
        try {
            return files.transformClass(
                    files.parse(original),
                    ClassTransform.transformingMethodBodies(CodeTransform.ofStateful(Checkpoints::new)));
        } catch (IllegalArgumentException e) {
            return original; // a method is at the 64 kB limit; ForcedStop can still stop it
        }
    }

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
