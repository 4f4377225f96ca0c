/** pgbench's script language, for the JDBC clients. */
@NullMarked
package dev.benchbook.load.script;

import org.jspecify.annotations.NullMarked;
