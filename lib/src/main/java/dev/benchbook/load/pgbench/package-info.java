/** The real pgbench as a load. */
@NullMarked
package dev.benchbook.load.pgbench;

import org.jspecify.annotations.NullMarked;
