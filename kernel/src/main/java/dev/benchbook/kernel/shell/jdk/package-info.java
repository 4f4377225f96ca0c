/** All that depends on the internals of the JDK and of JShell. */
@NullMarked
package dev.benchbook.kernel.shell.jdk;

import org.jspecify.annotations.NullMarked;
