/** Values that render themselves, and output that can be updated in place. */
@NullMarked
package dev.benchbook.display;

import org.jspecify.annotations.NullMarked;
