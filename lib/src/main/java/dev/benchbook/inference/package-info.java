/** From a run's trials to ratios, intervals and verdicts. */
@NullMarked
package dev.benchbook.inference;

import org.jspecify.annotations.NullMarked;
