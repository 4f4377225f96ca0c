/** Parsers for other tools' output, and CSV. Nothing here accesses a host or a server. */
@NullMarked
package dev.benchbook.formats;

import org.jspecify.annotations.NullMarked;
