/** Runs Java with JShell: evaluate, complete, inspect, interrupt. Knows neither JSON nor sockets. */
@NullMarked
package dev.benchbook.kernel.shell;

import org.jspecify.annotations.NullMarked;
