/** What the worker knows of a system under test: how it is planned, started, paused and verified. */
@NullMarked
package dev.benchbook.system;

import org.jspecify.annotations.NullMarked;
