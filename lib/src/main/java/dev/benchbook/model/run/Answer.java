package dev.benchbook.model.run;

import org.jspecify.annotations.Nullable;

/**
 * Internal. What a program printed or a query returned, as far as it is needed to tell two apart.
 *
 * @param hash of a program's output, or of a query's rows in any order
 * @param orderedHash of the rows in their order; absent unless the query asks for one
 * @param size in bytes of output, or in rows
 */
public record Answer(String hash, @Nullable String orderedHash, long size) {}
