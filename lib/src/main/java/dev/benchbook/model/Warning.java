package dev.benchbook.model;

import org.jspecify.annotations.Nullable;

/**
 * Internal. A reason to doubt a figure: what was seen, the likely cause and the remedy.
 *
 * @param variant absent if it concerns the whole run
 */
public record Warning(String kind, @Nullable String variant, String message) {
    public String text() {
        return variant == null ? message : variant + ": " + message;
    }
}
