/** PostgreSQL as a system under test. */
@NullMarked
package dev.benchbook.system.postgres;

import org.jspecify.annotations.NullMarked;
