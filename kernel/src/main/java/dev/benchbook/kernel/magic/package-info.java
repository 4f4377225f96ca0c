/** Magics, and the interpreter that separates them from the Java code around them. */
@NullMarked
package dev.benchbook.kernel.magic;

import org.jspecify.annotations.NullMarked;
