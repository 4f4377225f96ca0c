/** Takes what any thread prints or displays to the cell that it belongs to. */
@NullMarked
package dev.benchbook.kernel.shell.output;

import org.jspecify.annotations.NullMarked;
