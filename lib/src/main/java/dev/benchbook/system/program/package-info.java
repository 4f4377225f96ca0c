/** A program as the system under test, and how any program is started, timed and looked at. */
@NullMarked
package dev.benchbook.system.program;

import org.jspecify.annotations.NullMarked;
