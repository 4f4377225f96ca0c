/** What bears on a verdict besides its interval, worked out from the stored trials. */
@NullMarked
package dev.benchbook.diagnostic;

import org.jspecify.annotations.NullMarked;
