/** Runs a cell's code so that it can always be stopped. */
@NullMarked
package dev.benchbook.kernel.shell.interrupt;

import org.jspecify.annotations.NullMarked;
