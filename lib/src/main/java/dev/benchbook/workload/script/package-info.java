/** pgbench's script language, for the JDBC clients. */
@NullMarked
package dev.benchbook.workload.script;

import org.jspecify.annotations.NullMarked;
