/** Microbenchmarks of memory, and the process that runs them. */
@NullMarked
package dev.benchbook.workload.memory;

import org.jspecify.annotations.NullMarked;
