/** Runs Java with JShell: evaluate, complete, inspect, interrupt. Independent of JSON and sockets. */
@NullMarked
package dev.benchbook.kernel.shell;

import org.jspecify.annotations.NullMarked;
