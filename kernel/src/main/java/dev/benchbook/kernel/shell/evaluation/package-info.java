/** Turns a cell into snippets, and those into values or error messages. */
@NullMarked
package dev.benchbook.kernel.shell.evaluation;

import org.jspecify.annotations.NullMarked;
