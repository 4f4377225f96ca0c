/** Any command as a workload, by itself or as the client of a server. */
@NullMarked
package dev.benchbook.load.program;

import org.jspecify.annotations.NullMarked;
