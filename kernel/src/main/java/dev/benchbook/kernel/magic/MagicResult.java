package dev.benchbook.kernel.magic;

import static java.util.Objects.requireNonNull;

import dev.benchbook.failure.Require;
import dev.benchbook.kernel.shell.Shell;
import dev.benchbook.kernel.shell.evaluation.CellFailure;
import java.util.concurrent.atomic.AtomicReference;
import javax.lang.model.SourceVersion;
import org.jspecify.annotations.Nullable;

/** Internal. Passes a magic's value to the snippet that declares its variable. */
public final class MagicResult {
    private static final AtomicReference<@Nullable Object> VALUE = new AtomicReference<>();

    private MagicResult() {}

    static void requireName(String name) {
        Require.that(
                SourceVersion.isName(name) && !name.contains("."),
                "\"" + name + "\" is not a name for a Java variable. Choose another.");
    }

    static <T> void assign(Shell shell, Magic.Call call, String name, Class<T> type, T value) throws CellFailure {
        VALUE.set(value);
        shell.evaluate(
                call.cell(),
                "%1$s %2$s = (%1$s) %3$s.take();".formatted(type.getName(), name, MagicResult.class.getName()),
                call.bodyLine() - 1);
    }

    public static Object take() {
        return requireNonNull(VALUE.getAndSet(null));
    }
}
