package dev.benchbook.kernel.compare;

import dev.benchbook.model.BenchbookException;

/** Options that do not go together. */
final class BadUsage extends BenchbookException {
    private static final long serialVersionUID = 1;

    private BadUsage(String message) {
        super(message);
    }

    static void unless(boolean condition, String message) {
        if (!condition) {
            throw new BadUsage(message);
        }
    }
}
