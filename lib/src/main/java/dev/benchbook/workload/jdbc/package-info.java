/** Benchbook's own clients, which run transactions over JDBC. */
@NullMarked
package dev.benchbook.workload.jdbc;

import org.jspecify.annotations.NullMarked;
