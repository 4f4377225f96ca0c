package dev.benchbook.chart;

import dev.benchbook.failure.Require;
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

    /** {@code from} and {@code to} are NaN unless the user has set them. */
    record Axis(String label, Scale scale, double from, double to) {
        Axis(String label, Scale scale) {
            this(label, scale, Double.NaN, Double.NaN);
        }

        Axis withLabel(String other) {
            return new Axis(other, scale, from, to);
        }

        Axis withScale(Scale other) {
            return new Axis(label, other, from, to);
        }

        Axis withRange(double low, double high) {
            Require.that(
                    Double.isFinite(high - low) && low < high,
                    "A range from " + low + " to " + high + " is empty or endless. Give the lower end first.");
            Require.that(scale != Scale.TIME, "An axis of dates takes no range. Filter the table.");
            return new Axis(label, scale, low, high);
        }

        boolean hasRange() {
            return from < to;
        }

        public static Axis of(String label) {
            return new Axis(label, Scale.LINEAR);
        }
    }

    enum Scale {
        LINEAR,
        LOG,
        BYTES,
        PERCENTILE,
        /** Milliseconds since 1970, labelled in UTC. */
        TIME
    }

    record RowLabel(String left, String right, boolean heading) {
        public RowLabel(String left, String right) {
            this(left, right, false);
        }
    }

    enum Shape {
        DOTS,
        JOINED_DOTS,
        CROSSES,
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
