/** The machine: what /proc and /sys say of it, changes to its settings, and the journal that undoes them. */
@NullMarked
package dev.benchbook.host;

import org.jspecify.annotations.NullMarked;
