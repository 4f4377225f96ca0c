package dev.benchbook.kernel.magic;

import dev.benchbook.display.Bundle;
import dev.benchbook.kernel.shell.evaluation.CellFailure;
import dev.benchbook.kernel.shell.output.CellExecution;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A command that is not Java.
 *
 * @param name as it is typed: {@code %name} takes the rest of its line, {@code %%name} the rest of the cell too
 */
record Magic(String name, String arguments, String summary, Action action) {
    private static final String ALIAS = "The same as ";
    private static final Pattern QUOTED = Pattern.compile("'([^']*)'|\"([^\"]*)\"");
    private static final Pattern WORD = Pattern.compile("(?:" + QUOTED.pattern() + "|\\S)++");

    /**
     * One use of a magic.
     *
     * @param bodyLine the line of the cell on which the body starts
     */
    record Call(CellExecution cell, String argument, String body, int bodyLine) {
        /** The argument, split at spaces that are not in quotes. */
        List<String> words() {
            return WORD.matcher(argument)
                    .results()
                    .map(word -> QUOTED.matcher(word.group()).replaceAll("$1$2"))
                    .toList();
        }
    }

    interface Action {
        /** Returns the outputs of the magic's result, if it has one. */
        List<Bundle> run(Call call) throws CellFailure;
    }

    /** This magic under another name, which notebooks for other kernels use. */
    Magic alias(String other) {
        return new Magic(other, arguments, ALIAS + name + ".", action);
    }

    boolean isAlias() {
        return summary.startsWith(ALIAS);
    }

    String usage() {
        return (name + " " + arguments).strip();
    }
}
