/** The benchbook command. */
@NullMarked
package dev.benchbook.kernel.cli;

import org.jspecify.annotations.NullMarked;
