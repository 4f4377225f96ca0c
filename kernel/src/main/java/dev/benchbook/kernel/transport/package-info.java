/** The five ZeroMQ sockets of a kernel. Each is used by one thread, which blocks and never polls. */
@NullMarked
package dev.benchbook.kernel.transport;

import org.jspecify.annotations.NullMarked;
