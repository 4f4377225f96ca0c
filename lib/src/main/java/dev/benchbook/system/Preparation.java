package dev.benchbook.system;

import dev.benchbook.host.Journal;
import java.time.Instant;
import java.util.function.Consumer;

/**
 * Internal. What systems are validated and prepared with.
 *
 * @param began when the run began; a dataset that has been built since is new enough
 * @param rebuild whether cached datasets are to be built again
 * @param progress takes a line for the user
 * @param abort ends the run from any thread, given what has happened to the variant's server
 */
public record Preparation(
        Journal journal, Instant began, boolean rebuild, Consumer<String> progress, Consumer<String> abort) {}
