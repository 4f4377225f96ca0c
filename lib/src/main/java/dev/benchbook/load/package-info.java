/** What the engine knows of a workload. Each kind has a package under this one. */
@NullMarked
package dev.benchbook.load;

import org.jspecify.annotations.NullMarked;
