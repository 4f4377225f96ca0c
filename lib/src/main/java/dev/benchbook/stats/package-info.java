/** Statistics on plain numbers. Imports nothing of Benchbook, and runs nothing. */
@NullMarked
package dev.benchbook.stats;

import org.jspecify.annotations.NullMarked;
