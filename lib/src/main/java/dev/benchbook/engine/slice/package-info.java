/** The slice scheduler: which variant runs when, on what clock, and whether slices are valid. It knows no kind of system or load. */
@NullMarked
package dev.benchbook.engine.slice;

import org.jspecify.annotations.NullMarked;
