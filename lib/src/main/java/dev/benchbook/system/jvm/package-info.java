/** A JVM as the system under test, with a JMH benchmark in it. */
@NullMarked
package dev.benchbook.system.jvm;

import org.jspecify.annotations.NullMarked;
