package dev.benchbook.kernel.shell.interrupt;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * One call of user code. It takes no lock and any step can be repeated, because a {@link ForcedStop} may arrive at any
 * instruction.
 */
public final class CellTask<T extends @Nullable Object> {
    private final Callable<T> code;
    private final Runnable onDone;
    private volatile boolean started;
    private volatile boolean done;
    private volatile @Nullable T value;
    private volatile @Nullable Throwable thrown;

    CellTask(Callable<T> code, Runnable onDone) {
        this.code = code;
        this.onDone = onDone;
    }

    /** Calls the code, unless an earlier attempt did. */
    void run() {
        if (!started) {
            started = true;
            try {
                value = code.call();
            } catch (Throwable e) {
                thrown = e;
            }
        }
        done = true;
        onDone.run();
    }

    boolean isDone() {
        return done;
    }

    @Nullable
    Throwable thrown() {
        return thrown;
    }

    @SuppressWarnings("NullAway") // null only if the code returned that
    T result() throws ExecutionException {
        if (thrown != null) {
            throw new ExecutionException("", thrown);
        }
        return value;
    }
}
