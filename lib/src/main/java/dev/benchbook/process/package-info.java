/** Child processes, each with an owner that terminates it, and the system calls that Java has no API for. */
@NullMarked
package dev.benchbook.process;

import org.jspecify.annotations.NullMarked;
