/** Charts: a plain description of panels, drawn with XChart as SVG and PNG. */
@NullMarked
package dev.benchbook.chart;

import org.jspecify.annotations.NullMarked;
