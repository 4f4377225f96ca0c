/** Other tools' output, and CSV. Nothing here can reach a host or a server. */
@NullMarked
package dev.benchbook.formats;

import org.jspecify.annotations.NullMarked;
