package dev.benchbook.system;

/** Internal. The pages that back a mapping. {@code bytes} is the size of an explicit huge page, and otherwise 0. */
public record PageKind(Mode mode, long bytes) {
    public static final PageKind ORDINARY = new PageKind(Mode.OFF, 0);

    public enum Mode {
        OFF,
        TRANSPARENT,
        EXPLICIT
    }
}
