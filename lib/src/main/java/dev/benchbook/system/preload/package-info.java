/** The libraries that are preloaded into an unmodified program, and what they report. */
@NullMarked
package dev.benchbook.system.preload;

import org.jspecify.annotations.NullMarked;
