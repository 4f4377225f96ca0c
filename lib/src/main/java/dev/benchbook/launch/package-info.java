/** Starts worker processes, locally, over SSH or on Slurm, and follows their progress. */
@NullMarked
package dev.benchbook.launch;

import org.jspecify.annotations.NullMarked;
