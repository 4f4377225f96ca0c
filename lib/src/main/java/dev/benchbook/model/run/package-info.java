/** What a run stores: its header, its trials and their readings. */
@NullMarked
package dev.benchbook.model.run;

import org.jspecify.annotations.NullMarked;
