package dev.benchbook.kernel.magic;

import dev.benchbook.display.Bundle;
import dev.benchbook.kernel.shell.CellExecution;
import dev.benchbook.kernel.shell.CellFailure;
import java.util.List;

/**
 * A command that is not Java.
 *
 * @param name as it is typed: {@code %name} takes the rest of its line, {@code %%name} the rest of the cell too
 */
record Magic(String name, String arguments, String summary, Action action) {
    /**
     * One use of a magic.
     *
     * @param bodyLine the line of the cell on which the body starts
     */
    record Call(CellExecution cell, String argument, String body, int bodyLine) {}

    interface Action {
        /** Returns the outputs of the magic's result, if it has one. */
        List<Bundle> run(Call call) throws CellFailure;
    }

    String usage() {
        return (name + " " + arguments).strip();
    }
}
