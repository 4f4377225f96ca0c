/** What the JDBC and pgbench loads have in common. */
@NullMarked
package dev.benchbook.workload.sql;

import org.jspecify.annotations.NullMarked;
