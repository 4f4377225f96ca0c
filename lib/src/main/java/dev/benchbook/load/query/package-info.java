/** Statements that are timed one by one, through psql. */
@NullMarked
package dev.benchbook.load.query;

import org.jspecify.annotations.NullMarked;
