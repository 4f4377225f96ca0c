package dev.benchbook.chart;

import java.util.List;

/** Internal. One part of a chart. */
public sealed interface Panel {
    String title();

    /** Marks between two axes. With rows, these are labelled at y = 0, -1, -2 and so on, and there is no y axis. */
    record Axes(String title, Axis x, Axis y, List<RowLabel> rows, List<Mark> marks, int height) implements Panel {
        static final int HEIGHT = 250;

        public static Axes of(String title, Axis x, Axis y, List<Mark> marks) {
            return new Axes(title, x, y, List.of(), marks, HEIGHT);
        }

        public static Axes ofRows(String title, Axis x, List<RowLabel> rows, List<Mark> marks) {
            return new Axes(title, x, Axis.of(""), rows, marks, 62 + 30 * rows.size());
        }
    }

    /** Labelled boxes, above a one-line note. */
    record Tiles(String title, String note, List<Tile> tiles) implements Panel {
        /** A panel with only the note. */
        static Tiles note(String text) {
            return new Tiles("", text, List.of());
        }
    }

    /** A box, in points of a chart that is 720 wide. */
    record Tile(double left, double top, double width, double height, int fill, String text) {}

    record Axis(String label, Scale scale) {
        public static Axis of(String label) {
            return new Axis(label, Scale.LINEAR);
        }
    }

    enum Scale {
        LINEAR,
        LOG,
        BYTES,
        PERCENTILE
    }

    record RowLabel(String left, String right) {}

    enum Shape {
        DOTS,
        JOINED_DOTS,
        LINE,
        INTERVAL,
        ESTIMATE,
        RULE,
        BAND,
        BAR
    }

    /** Points drawn with one shape. {@code group} sets the colour and the legend entry; it is empty if ungrouped. */
    record Mark(String group, Shape shape, List<Double> x, List<Double> y) {
        public static Mark box(String group, Shape shape, double left, double right, double bottom, double top) {
            return new Mark(group, shape, List.of(left, right, right, left), List.of(bottom, bottom, top, top));
        }
    }
}
