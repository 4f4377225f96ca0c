/** What a variant changes, and the proof that it was changed. */
@NullMarked
package dev.benchbook.treatment;

import org.jspecify.annotations.NullMarked;
