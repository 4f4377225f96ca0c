package dev.benchbook;

import java.util.Locale;

/** How large a run of a notebook is. */
public enum Size {
    /** About 20 seconds: shows that everything works, and is too short to conclude from. */
    SMOKE,
    /** About five minutes on two cores. */
    QUICK,
    /** The published parameters. */
    FULL;

    /** The one of the three values that belongs to this size. */
    public <T> T pick(T smoke, T quick, T full) {
        return switch (this) {
            case SMOKE -> smoke;
            case QUICK -> quick;
            case FULL -> full;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
