/** Benchbook's own clients, which run transactions over JDBC. */
@NullMarked
package dev.benchbook.load.jdbc;

import org.jspecify.annotations.NullMarked;
