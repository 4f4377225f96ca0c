/** Microbenchmarks of memory, and the process that runs them. */
@NullMarked
package dev.benchbook.load.memory;

import org.jspecify.annotations.NullMarked;
