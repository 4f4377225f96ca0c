package dev.benchbook.kernel.shell.interrupt;

import dev.benchbook.kernel.shell.output.Interrupt;
import dev.benchbook.kernel.shell.output.StreamRouter;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The interrupt checks that are inserted into compiled cells. {@link #pass} invokes a no-op call site, which the JIT
 * compiler removes. An interrupt retargets the site to {@link #stop}, and the JVM deoptimises its callers.
 */
public final class InterruptCheck {
    private static final MethodHandle NO_OP = MethodHandles.empty(MethodType.methodType(void.class));
    private static final MutableCallSite SITE = new MutableCallSite(NO_OP);
    private static final MethodHandle INVOKER = SITE.dynamicInvoker();
    private static final Set<Statement> STATEMENTS =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private static volatile Predicate<String> interruptedClasses = _ -> false;

    private InterruptCheck() {}

    /** Called at the start of every method and at every jump backwards. */
    public static void pass() throws Throwable {
        INVOKER.invokeExact();
    }

    /** Called with every JDBC statement that a cell obtains. */
    public static void watch(@Nullable Statement statement) {
        if (statement != null) {
            STATEMENTS.add(statement);
        }
    }

    /** Makes the checks throw in the interrupted cell's threads, and in any other while it runs one of these classes. */
    static void arm(Predicate<String> classes) {
        interruptedClasses = classes;
        try {
            SITE.setTarget(MethodHandles.lookup().findStatic(InterruptCheck.class, "stop", NO_OP.type()));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("InterruptCheck.stop", e);
        }
        MutableCallSite.syncAll(new MutableCallSite[] {SITE});
    }

    static void disarm() {
        SITE.setTarget(NO_OP);
        interruptedClasses = _ -> false;
    }

    static void stop() {
        if (StreamRouter.current().isInterrupted()
                || StackWalker.getInstance()
                        .walk(frames ->
                                frames.map(StackWalker.StackFrame::getClassName).anyMatch(interruptedClasses))) {
            throw new Interrupt();
        }
    }

    /** Cancels the cells' JDBC statements, because a thread that is blocked on a database ignores interrupts. */
    static void cancelStatements() {
        Thread.ofPlatform().daemon().start(InterruptCheck::cancelEach);
    }

    private static void cancelEach() {
        List<Statement> statements;
        synchronized (STATEMENTS) {
            statements = List.copyOf(STATEMENTS);
        }
        for (Statement statement : statements) {
            try {
                statement.cancel();
            } catch (SQLException | RuntimeException e) {
                STATEMENTS.remove(statement); // closed, or of a driver that cannot cancel
            }
        }
    }
}
