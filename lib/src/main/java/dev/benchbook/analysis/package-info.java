/** Results, comparisons and their tables. Nothing here accesses a host or a server. */
@NullMarked
package dev.benchbook.analysis;

import org.jspecify.annotations.NullMarked;
