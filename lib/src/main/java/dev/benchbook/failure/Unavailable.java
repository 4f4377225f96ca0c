package dev.benchbook.failure;

import dev.benchbook.model.BenchbookException;

/** Internal. This machine or account cannot do what a variant needs. The message holds the remedy. */
public final class Unavailable extends BenchbookException {
    private static final long serialVersionUID = 1;

    public Unavailable(String reasonAndRemedy) {
        super(reasonAndRemedy);
    }
}
