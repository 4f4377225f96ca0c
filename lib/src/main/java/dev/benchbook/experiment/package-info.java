/** Defining an experiment, planning it and running it. */
@NullMarked
package dev.benchbook.experiment;

import org.jspecify.annotations.NullMarked;
