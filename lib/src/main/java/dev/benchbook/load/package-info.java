/** What the worker knows of a workload. The kinds are in the packages under {@code workload}. */
@NullMarked
package dev.benchbook.load;

import org.jspecify.annotations.NullMarked;
