/** What the JDBC and pgbench loads have in common. */
@NullMarked
package dev.benchbook.load.sql;

import org.jspecify.annotations.NullMarked;
