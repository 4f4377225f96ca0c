/** An experiment as a stored value: its system, variants and schedule. */
@NullMarked
package dev.benchbook.model;

import org.jspecify.annotations.NullMarked;
