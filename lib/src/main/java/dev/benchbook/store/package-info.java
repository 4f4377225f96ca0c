/** Results as plain, versioned files. docs/formats.md describes them. */
@NullMarked
package dev.benchbook.store;

import org.jspecify.annotations.NullMarked;
