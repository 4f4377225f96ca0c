package dev.benchbook.kernel.shell;

import java.util.List;

/** Why a cell did not finish, with the error text that the user sees. */
public final class CellFailure extends Exception {
    private static final long serialVersionUID = 1;

    private final String name;
    private final String[] lines;

    CellFailure(String name, String message, List<String> lines) {
        super(message, null, false, false);
        this.name = name;
        this.lines = lines.toArray(String[]::new);
    }

    /** A failure whose traceback is only its message. */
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
