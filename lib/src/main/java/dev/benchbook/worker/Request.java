package dev.benchbook.worker;

import dev.benchbook.model.Definition;

/**
 * Internal. What a worker is asked to do.
 *
 * @param seed for a new run; one that is being finished keeps its own
 * @param results the folder to store in
 */
public record Request(Mode mode, Definition definition, long seed, String results) {
    public enum Mode {
        PLAN,
        RUN,
        RUN_OR_LOAD
    }
}
