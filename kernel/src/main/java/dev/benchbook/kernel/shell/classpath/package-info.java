/** The classes that cells compile against and load: their own, and added libraries. */
@NullMarked
package dev.benchbook.kernel.shell.classpath;

import org.jspecify.annotations.NullMarked;
