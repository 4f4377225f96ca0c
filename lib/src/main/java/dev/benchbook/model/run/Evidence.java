package dev.benchbook.model.run;

/** Internal. One fact that was read back from the running system, before or after measuring. */
public record Evidence(String subject, String when, String expected, String found, boolean holds) {
    public static Evidence of(String subject, String expected, String found, boolean holds) {
        return new Evidence(subject, "", expected, found, holds);
    }

    public Evidence at(Moment moment) {
        return new Evidence(subject, moment.toString(), expected, found, holds);
    }

    /** The trial's failure message, for evidence that does not hold. */
    public String refutation() {
        return "The evidence on " + subject + " does not hold " + when + " measuring: it asked for " + expected
                + ", and found " + found + ".";
    }
}
