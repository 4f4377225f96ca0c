/** The stored record of each kind of workload. */
@NullMarked
package dev.benchbook.model.workload;

import org.jspecify.annotations.NullMarked;
