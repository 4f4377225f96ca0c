/** The real pgbench as a load. */
@NullMarked
package dev.benchbook.workload.pgbench;

import org.jspecify.annotations.NullMarked;
