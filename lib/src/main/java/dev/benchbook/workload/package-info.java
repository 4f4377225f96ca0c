/** The loads that an experiment can run, and the drivers that run them. */
@NullMarked
package dev.benchbook.workload;

import org.jspecify.annotations.NullMarked;
