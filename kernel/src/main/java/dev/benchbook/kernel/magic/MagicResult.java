package dev.benchbook.kernel.magic;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.Table;

/** Internal. Passes a magic's table to the snippet that declares its variable. */
public final class MagicResult {
    private static final AtomicReference<@Nullable Table> TABLE = new AtomicReference<>();

    private MagicResult() {}

    static void put(Table table) {
        TABLE.set(table);
    }

    public static Table take() {
        return requireNonNull(TABLE.getAndSet(null));
    }
}
