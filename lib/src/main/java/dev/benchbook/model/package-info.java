/** The records that definitions and results are made of. They are also the stored format: see docs/formats.md. */
@NullMarked
package dev.benchbook.model;

import org.jspecify.annotations.NullMarked;
