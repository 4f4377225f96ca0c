/** The TPC-C-like schema, data and transactions. */
@NullMarked
package dev.benchbook.workload.tpcc;

import org.jspecify.annotations.NullMarked;
