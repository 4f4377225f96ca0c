package dev.benchbook.chart;

import java.util.List;

/**
 * Internal. One plot of a chart.
 *
 * @param rows for a plot of labelled rows, at y = 0, -1, -2 and so on, their labels; otherwise none
 */
public record Panel(String title, String xLabel, String yLabel, List<String> rows, List<Mark> marks) {
    /** The colour of what belongs to no variant. */
    public static final int NEUTRAL = -1;

    /** How points are drawn. */
    public enum Shape {
        DOTS,
        JOINED_DOTS,
        INTERVAL,
        ESTIMATE,
        RULE
    }

    /**
     * Points drawn in one way.
     *
     * @param name for the legend; empty to stay out of it
     * @param colour a variant's position in its experiment, so that it looks the same everywhere
     */
    public record Mark(String name, int colour, Shape shape, List<Double> x, List<Double> y) {}
}
