/** Builds from git: the checkout, the cache, and relinking with a new code layout. */
@NullMarked
package dev.benchbook.source;

import org.jspecify.annotations.NullMarked;
