/** The types that a notebook gets from a run. They hand on to inference, report and publication. */
@NullMarked
package dev.benchbook.analysis;

import org.jspecify.annotations.NullMarked;
