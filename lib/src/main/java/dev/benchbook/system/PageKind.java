package dev.benchbook.system;

/** Internal. The pages that back a mapping. {@code bytes} is the size of a huge page, or 0 for transparent ones of the machine's usual size. */
public record PageKind(Mode mode, long bytes) {
    public static final PageKind ORDINARY = new PageKind(Mode.OFF, 0);

    public enum Mode {
        OFF,
        TRANSPARENT,
        EXPLICIT
    }
}
