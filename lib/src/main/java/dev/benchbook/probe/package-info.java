/** Probes: measurements taken while a workload runs, to show why a variant is faster. */
@NullMarked
package dev.benchbook.probe;

import org.jspecify.annotations.NullMarked;
