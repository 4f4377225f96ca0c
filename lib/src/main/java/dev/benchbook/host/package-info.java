/** The host: reading /proc and /sys, changing settings, and the journal that undoes the changes. */
@NullMarked
package dev.benchbook.host;

import org.jspecify.annotations.NullMarked;
