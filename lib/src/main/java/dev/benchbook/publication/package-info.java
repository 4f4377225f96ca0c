/** Published claims, and what a rerun finds of each. */
@NullMarked
package dev.benchbook.publication;

import org.jspecify.annotations.NullMarked;
