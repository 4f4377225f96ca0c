/** The command {@code benchbook compare}: from its options to an experiment, and from the results to a terminal and to files. */
@NullMarked
package dev.benchbook.kernel.compare;

import org.jspecify.annotations.NullMarked;
