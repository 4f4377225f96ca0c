/** Starts a worker and follows it. */
@NullMarked
package dev.benchbook.launch;

import org.jspecify.annotations.NullMarked;
