package dev.benchbook.kernel.shell.output;

/** Unwinds an interrupted cell. It is an Error, so that {@code catch (Exception e)} does not catch it. */
public final class Interrupt extends Error {
    private static final long serialVersionUID = 1;

    public Interrupt() {
        super("Interrupted");
    }
}
