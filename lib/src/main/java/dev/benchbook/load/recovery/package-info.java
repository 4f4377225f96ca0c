/** Internal. PostgreSQL's recovery from a crash, as a load. */
@NullMarked
package dev.benchbook.load.recovery;

import org.jspecify.annotations.NullMarked;
