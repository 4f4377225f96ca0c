/** The kernel's side of the protocol: a handler for each type of request. */
@NullMarked
package dev.benchbook.kernel.session;

import org.jspecify.annotations.NullMarked;
