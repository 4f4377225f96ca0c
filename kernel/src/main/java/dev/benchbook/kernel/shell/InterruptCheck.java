package dev.benchbook.kernel.shell;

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
import org.jspecify.annotations.Nullable;

/**
 * What compiled cells call so that they can be interrupted. {@link #pass} goes through a call site that does nothing,
 * which the optimising compiler removes. An interrupt points the site elsewhere, and the JVM deoptimises its callers.
 */
public final class InterruptCheck {
    private static final MethodHandle NOTHING = MethodHandles.empty(MethodType.methodType(void.class));
    private static final MutableCallSite SITE = new MutableCallSite(NOTHING);
    private static final MethodHandle INVOKER = SITE.dynamicInvoker();
    private static final Set<Statement> STATEMENTS =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private InterruptCheck() {}

    /** Unwinds an interrupted cell. It is an Error, so that a catch of Exception lets it by. */
    static final class Interrupt extends Error {
        private static final long serialVersionUID = 1;

        Interrupt() {
            super("Interrupted");
        }
    }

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

    static void arm() {
        try {
            SITE.setTarget(MethodHandles.lookup().findStatic(InterruptCheck.class, "stop", NOTHING.type()));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("InterruptCheck.stop", e);
        }
        MutableCallSite.syncAll(new MutableCallSite[] {SITE});
    }

    static void disarm() {
        SITE.setTarget(NOTHING);
    }

    static void stop() {
        if (StreamRouter.current().isInterrupted()) {
            throw new Interrupt();
        }
    }

    /** A thread that waits for a database ignores interrupts; the server has to be asked to stop. */
    static void cancelStatements() {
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
