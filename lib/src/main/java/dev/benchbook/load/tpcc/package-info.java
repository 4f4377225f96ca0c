/** The TPC-C-like schema, data and transactions. */
@NullMarked
package dev.benchbook.load.tpcc;

import org.jspecify.annotations.NullMarked;
