/** Treatments: what a variant changes, and the evidence that the change took effect. */
@NullMarked
package dev.benchbook.treatment;

import org.jspecify.annotations.NullMarked;
