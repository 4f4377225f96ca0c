package dev.benchbook.kernel.session;

import dev.benchbook.kernel.shell.output.CellExecution;
import org.jspecify.annotations.Nullable;

/**
 * Decides which cell an interrupt stops: the one that runs, or else the next that the client has already sent. An
 * interrupt of an idle kernel does nothing.
 */
final class Interrupts {
    private boolean busy;
    private boolean pending;
    private @Nullable CellExecution running;

    /** Any thread may call this. */
    synchronized void request() {
        if (running != null) {
            running.interrupt();
        } else if (busy) {
            pending = true;
        }
    }

    /** A request has been received, and a cell may be queued behind it. */
    synchronized void busy() {
        busy = true;
    }

    /** No cell is queued. */
    synchronized void idle() {
        busy = false;
        pending = false;
    }

    synchronized void begin(CellExecution cell) {
        running = cell;
        if (pending) {
            pending = false;
            cell.interrupt();
        }
    }

    synchronized void end() {
        running = null;
    }
}
