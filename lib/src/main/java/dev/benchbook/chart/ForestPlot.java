package dev.benchbook.chart;

import dev.benchbook.failure.Require;
import dev.benchbook.text.Units;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Internal. A forest plot of ratios as percentage differences, with intervals and a reference line at zero. */
public final class ForestPlot {
    /** Above this ratio or below its reciprocal, percentages mislead, so ratios are shown instead. */
    public static final int FAR = 4;

    public static final int MAX_LINES = 100;

    private ForestPlot() {}

    /**
     * One ratio. Its interval is drawn only if {@code low} is positive and {@code high} is finite. {@code rounds} are
     * the per-round ratios, and {@code warnings} is a short label or empty.
     */
    public record Line(
            String label, String group, double ratio, double low, double high, List<Double> rounds, String warnings) {
        boolean bounded() {
            return Double.isFinite(high) && low > 0;
        }
    }

    /** Formats a finite ratio to three significant digits. */
    public static String times(double ratio) {
        return Units.figure(new BigDecimal(ratio, new MathContext(3)).doubleValue());
    }

    public static Chart of(String title, String axis, List<Line> lines) {
        return of(title, axis, lines, Map.of());
    }

    /** Each of the {@code headings} stands above the line that has its index. */
    public static Chart of(String title, String axis, List<Line> lines, Map<Integer, String> headings) {
        Require.that(lines.size() <= MAX_LINES, "A forest plot has room for " + MAX_LINES + " rows. Filter the table.");
        boolean far = lines.stream()
                .anyMatch(line -> (line.bounded() ? line.high() : line.ratio()) > FAR || line.ratio() < 1.0 / FAR);
        UnaryOperator<Double> position = ratio -> far ? ratio : 100 * (ratio - 1);
        Function<Double, String> text = ratio -> far
                ? times(ratio)
                : Units.format("%+.1f", position.apply(ratio)).replace('-', '−');
        List<Panel.Mark> marks = new ArrayList<>(List.of(new Panel.Mark(
                "",
                Panel.Shape.RULE,
                List.of(position.apply(1.0), position.apply(1.0)),
                List.of(0.5, 0.5 - lines.size() - headings.size()))));
        List<Panel.RowLabel> rows = new ArrayList<>();
        List<String> warnings = lines.stream()
                .map(Line::warnings)
                .filter(words -> !words.isEmpty())
                .distinct()
                .toList();
        UnaryOperator<String> mark = words ->
                words.isEmpty() ? "" : "[" + Integer.toString(10 + warnings.indexOf(words), Character.MAX_RADIX) + "] ";
        for (int index = 0; index < lines.size(); index++) {
            if (headings.containsKey(index)) {
                rows.add(new Panel.RowLabel(headings.get(index), "", true));
            }
            Line line = lines.get(index);
            double y = -rows.size();
            double middle = line.rounds().isEmpty() ? y : y + 0.14;
            marks.add(new Panel.Mark(
                    line.group(),
                    Panel.Shape.DOTS,
                    line.rounds().stream().map(position).toList(),
                    Collections.nCopies(line.rounds().size(), y - 0.22)));
            if (line.bounded()) {
                marks.add(new Panel.Mark(
                        line.group(),
                        Panel.Shape.INTERVAL,
                        List.of(position.apply(line.low()), position.apply(line.high())),
                        List.of(middle, middle)));
            }
            marks.add(new Panel.Mark(
                    line.group(), Panel.Shape.ESTIMATE, List.of(position.apply(line.ratio())), List.of(middle)));
            rows.add(new Panel.RowLabel(
                    mark.apply(line.warnings()) + line.label(),
                    !Double.isFinite(line.ratio())
                            ? "no figure"
                            : text.apply(line.ratio())
                                    + (far ? "×" : "%")
                                    + (line.bounded()
                                            ? " (" + text.apply(line.low()) + " to " + text.apply(line.high()) + ")"
                                            : ", no interval")));
        }
        Chart chart = new Chart(List.of(Panel.Axes.ofRows(
                title,
                far
                        ? new Panel.Axis(axis.replace("difference", "ratio").replace(" (%)", ""), Panel.Scale.LOG)
                        : Panel.Axis.of(axis),
                rows,
                marks)));
        return chart.above(new Chart(warnings.stream()
                .map(words -> Panel.Tiles.note(mark.apply(words) + "Warning: " + words + "."))
                .toList()));
    }
}
