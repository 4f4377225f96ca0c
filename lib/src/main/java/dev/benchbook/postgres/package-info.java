/** PostgreSQL: installations, throw-away clusters and the snapshots that they start from. */
@NullMarked
package dev.benchbook.postgres;

import org.jspecify.annotations.NullMarked;
