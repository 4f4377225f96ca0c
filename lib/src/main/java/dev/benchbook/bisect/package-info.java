/** Finds the commits that changed a figure. */
@NullMarked
package dev.benchbook.bisect;

import org.jspecify.annotations.NullMarked;
