/** The process of a memory microbenchmark as the system under test. */
@NullMarked
package dev.benchbook.system.memory;

import org.jspecify.annotations.NullMarked;
