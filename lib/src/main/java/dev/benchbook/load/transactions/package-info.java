/** Loads made of scripts in pgbench's language, which JDBC or pgbench runs. */
@NullMarked
package dev.benchbook.load.transactions;

import org.jspecify.annotations.NullMarked;
