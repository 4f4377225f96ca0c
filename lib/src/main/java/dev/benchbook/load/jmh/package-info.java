/** Java benchmarks, which JMH runs in a JVM of their own. */
@NullMarked
package dev.benchbook.load.jmh;

import org.jspecify.annotations.NullMarked;
