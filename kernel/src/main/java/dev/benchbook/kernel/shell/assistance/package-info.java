/** Completion, help and the outline of a value, none of which runs a cell's code. */
@NullMarked
package dev.benchbook.kernel.shell.assistance;

import org.jspecify.annotations.NullMarked;
