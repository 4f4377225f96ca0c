/** The kinds of expected failure, and the checks that throw them. */
@NullMarked
package dev.benchbook.failure;

import org.jspecify.annotations.NullMarked;
