/** The process that runs an experiment: it reads a request as JSON, reports events as JSON, and stores results as files. */
@NullMarked
package dev.benchbook.engine;

import org.jspecify.annotations.NullMarked;
