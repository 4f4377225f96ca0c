/** Any server that is given as a command, with a program as its client. */
@NullMarked
package dev.benchbook.system.service;

import org.jspecify.annotations.NullMarked;
