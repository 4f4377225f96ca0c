/** Magics, and the interpreter that tells them from the Java around them. */
@NullMarked
package dev.benchbook.kernel.magic;

import org.jspecify.annotations.NullMarked;
