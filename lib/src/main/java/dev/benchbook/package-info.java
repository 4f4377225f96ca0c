/** The static entry points that every notebook imports. */
@NullMarked
package dev.benchbook;

import org.jspecify.annotations.NullMarked;
