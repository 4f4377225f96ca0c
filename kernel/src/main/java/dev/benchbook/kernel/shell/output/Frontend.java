package dev.benchbook.kernel.shell.output;

import dev.benchbook.display.Bundle;

/** Where one cell's output goes and its input comes from. */
public interface Frontend {
    /** Text on stdout or stderr. */
    void stream(String name, String text);

    /** The value of the cell's last expression. */
    void result(Bundle bundle);

    void display(String id, Bundle bundle);

    void update(String id, Bundle bundle);

    void clear(boolean wait);

    /** A line typed by the user. */
    String readLine() throws InterruptedException;
}
