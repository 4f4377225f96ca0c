/** Text in and out: sizes and times as people write them, JSON, files, and what is redacted. */
@NullMarked
package dev.benchbook.text;

import org.jspecify.annotations.NullMarked;
