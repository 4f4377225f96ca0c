package dev.benchbook.model;

/** Internal. One fact that was read back from what ran, before or after measuring. */
public record Evidence(String subject, String when, String expected, String found, boolean holds) {
    public static Evidence of(String subject, String expected, String found, boolean holds) {
        return new Evidence(subject, "", expected, found, holds);
    }

    public Evidence at(String moment) {
        return new Evidence(subject, moment, expected, found, holds);
    }
}
