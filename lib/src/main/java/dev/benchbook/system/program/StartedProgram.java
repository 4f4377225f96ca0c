package dev.benchbook.system.program;

/** Internal. A program that has had its first run, and can be run again under its variant's treatments. */
public interface StartedProgram {
    ProgramRunner runner();

    FirstRun first();

    /** Measuring begins, so a later run may be looked at. */
    void watch();
}
