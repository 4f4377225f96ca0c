package dev.benchbook.kernel.shell;

import java.util.List;

/** Why a cell did not finish, in the words that the user is shown. */
public final class CellFailure extends Exception {
    private static final long serialVersionUID = 1;

    private final String name;
    private final String[] lines;

    CellFailure(String name, String message, List<String> lines) {
        super(message, null, false, false);
        this.name = name;
        this.lines = lines.toArray(String[]::new);
    }

    /** A failure that its message says everything about. */
    public CellFailure(String name, String message) {
        this(name, message, message.lines().toList());
    }

    public String name() {
        return name;
    }

    public List<String> lines() {
        return List.of(lines);
    }
}
