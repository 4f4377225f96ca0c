/** The list of the kinds of system. */
@NullMarked
package dev.benchbook.system.registry;

import org.jspecify.annotations.NullMarked;
