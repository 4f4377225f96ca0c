package dev.benchbook.kernel.shell.evaluation;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Why a cell did not finish, with the error text that the user sees. */
public final class CellFailure extends Exception {
    private static final long serialVersionUID = 1;
    private static final int MAX_MESSAGE = 20_000;
    private static final int MAX_TRACEBACK = 100_000;

    private final String name;
    private final String[] lines;

    CellFailure(String name, String message, List<String> lines) {
        super(cut(message, MAX_MESSAGE), null, false, false);
        this.name = name;
        List<String> kept = new ArrayList<>();
        int room = MAX_TRACEBACK;
        for (String line : lines) {
            if (room < 0) {
                kept.add("… (" + (lines.size() - kept.size()) + " more lines)");
                break;
            }
            kept.add(cut(line, MAX_MESSAGE));
            room -= kept.getLast().length() + 1;
        }
        this.lines = kept.toArray(String[]::new);
    }

    /** A failure whose traceback is only its message. */
    public CellFailure(String name, String message) {
        this(name, message, cut(message, MAX_TRACEBACK).lines().toList());
    }

    /** The failure of a cell that was interrupted while none of its code ran. */
    public static CellFailure interrupted() {
        return interrupted(List.of());
    }

    static CellFailure interrupted(List<String> frames) {
        return new CellFailure(
                "KeyboardInterrupt",
                "Interrupted",
                Stream.concat(Stream.of("Interrupted. Variables are kept."), frames.stream())
                        .toList());
    }

    private static String cut(String text, int limit) {
        return text.length() <= limit ? text : text.substring(0, limit) + "… (" + text.length() + " characters)";
    }

    public String name() {
        return name;
    }

    public List<String> lines() {
        return List.of(lines);
    }
}
