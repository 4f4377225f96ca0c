/** A run in sentences, tables, charts and files. Nothing is decided here. */
@NullMarked
package dev.benchbook.report;

import org.jspecify.annotations.NullMarked;
