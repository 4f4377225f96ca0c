package dev.benchbook.engine.slice;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import java.time.Duration;

/**
 * Internal. A load that repeats one piece of work, such as a program or a query. Its runs can alternate with another variant's, and
 * nothing is then frozen in the middle of its work.
 *
 * @param each what one takes
 * @param fresh whether each is a new process, which keeps next to nothing from the last
 */
public record Runs(Duration each, boolean fresh) {
    /** The turn that a fresh load gets without a test. Only its first run in a turn has cold caches. */
    private static final Duration FRESH_TURN = ofMillis(200);

    /** A server keeps its caches from run to run, and even a large one refills in a few percent of this. */
    private static final Duration SERVER_TURN = ofSeconds(1);

    /** The turn that does no harm, whatever the load. */
    Duration harmlessTurn() {
        return fresh ? FRESH_TURN : SERVER_TURN;
    }
}
