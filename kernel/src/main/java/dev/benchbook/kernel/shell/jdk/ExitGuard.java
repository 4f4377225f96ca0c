package dev.benchbook.kernel.shell.jdk;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Opcode;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.MethodTypeDesc;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/**
 * Makes {@code System.exit}, {@code Runtime.exit} and {@code Runtime.halt} throw, whoever calls them. Redefining a JDK
 * class discards compiled code, so this waits until a cell mentions exiting or adds a library.
 */
public final class ExitGuard {
    private static final String ALLOW_EXIT_PROPERTY = "benchbook.exiting";
    private static final Pattern MENTION = Pattern.compile("exit|halt");
    private static final AtomicBoolean INSTALLED = new AtomicBoolean();

    private ExitGuard() {}

    /** Ends the kernel at once, whatever its threads are doing. */
    public static void halt() {
        System.setProperty(ALLOW_EXIT_PROPERTY, "true");
        Runtime.getRuntime().halt(0);
    }

    public static void installFor(String code) {
        if (MENTION.matcher(code).find()) {
            install();
        }
    }

    public static void install() {
        if (INSTALLED.getAndSet(true)) {
            return;
        }
        InstrumentationAgent.redefine(
                List.of(Prologues.prepend(Runtime.class, MENTION.asMatchPredicate(), ExitGuard::refuse)));
    }

    private static void refuse(CodeBuilder code) {
        ClassDesc refusal = ClassDesc.of(SecurityException.class.getName());
        code.ldc(ALLOW_EXIT_PROPERTY)
                .invokestatic(
                        ConstantDescs.CD_Boolean,
                        "getBoolean",
                        MethodTypeDesc.of(ConstantDescs.CD_boolean, ConstantDescs.CD_String))
                .ifThen(
                        Opcode.IFEQ,
                        block -> block.new_(refusal)
                                .dup()
                                .ldc("System.exit was called. The kernel and its variables are kept;"
                                        + " to end it, shut it down from Jupyter.")
                                .invokespecial(
                                        refusal,
                                        ConstantDescs.INIT_NAME,
                                        MethodTypeDesc.of(ConstantDescs.CD_void, ConstantDescs.CD_String))
                                .athrow());
    }
}
