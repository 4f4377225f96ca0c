package dev.benchbook.model.run;

import java.util.Locale;

/** Internal. When evidence is read, in relation to measuring. */
public enum Moment {
    BEFORE,
    AFTER;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
