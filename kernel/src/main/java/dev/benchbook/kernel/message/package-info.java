/** The records of Jupyter's messaging protocol, their JSON and their signatures. */
@NullMarked
package dev.benchbook.kernel.message;

import org.jspecify.annotations.NullMarked;
