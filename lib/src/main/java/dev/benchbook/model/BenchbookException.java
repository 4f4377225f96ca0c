package dev.benchbook.model;

import dev.benchbook.text.Privacy;
import dev.benchbook.text.Secrets;

/** An expected failure. Its message gives the cause and the remedy, so a notebook shows it without a stack trace. */
public class BenchbookException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public BenchbookException(String message) {
        super(Privacy.withoutHome(Secrets.hidden(message)));
    }

    public BenchbookException(String message, Throwable cause) {
        super(Privacy.withoutHome(Secrets.hidden(message)), cause);
    }
}
