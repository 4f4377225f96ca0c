package dev.benchbook.chart;

import static java.util.Objects.requireNonNull;

import dev.benchbook.display.Bundle;
import dev.benchbook.display.Renderer;
import dev.benchbook.model.BenchbookException;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.jspecify.annotations.Nullable;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;
import tech.tablesaw.plotly.components.Figure;
import tech.tablesaw.plotly.traces.Trace;

/** Internal. Redraws Tablesaw figures as charts, because their JavaScript output would stay blank in a notebook. */
public final class TablesawFigureRenderer implements Renderer {
    /** For the service loader. */
    public TablesawFigureRenderer() {}

    @Override
    public Optional<List<Bundle>> render(Object value) {
        return value instanceof Figure figure ? Optional.of(render(figure)) : Optional.empty();
    }

    private static List<Bundle> render(Figure figure) {
        List<Trace> traces = List.of(figure.getTraces());
        List<String> kinds =
                traces.stream().map(trace -> text(trace, "type")).distinct().toList();
        if (kinds.size() != 1 || !Set.of("scatter", "bar", "box", "histogram").contains(kinds.getFirst())) {
            return Bundle.text("This Tablesaw figure is of the kind "
                            + (kinds.isEmpty() ? "empty" : String.join(" and ", kinds))
                            + ", which cannot be shown here."
                            + " Line, scatter, bar, box and histogram figures can, and Charts has more.")
                    .render();
        }
        Object layout = figure.getLayout();
        String x = text(field(layout, "xAxis"), "title");
        String y = text(field(layout, "yAxis"), "title");
        Chart chart =
                switch (kinds.getFirst()) {
                    case "bar" ->
                        GroupCharts.bars(data(traces, true), "x", "y", "trace").axes(y, "");
                    case "box" ->
                        GroupCharts.boxes(data(traces, true), "y", traces.size() > 1 ? "trace" : "x")
                                .axes(y, "");
                    case "histogram" ->
                        GroupCharts.histogram(
                                        data(traces, false),
                                        field(traces.getFirst(), "x") != null ? "x" : "y",
                                        "trace",
                                        (int) requireNonNull(field(traces.getFirst(), "nBinsX")))
                                .axes(x, "count");
                    default ->
                        new Chart(List.of(Panel.Axes.of(
                                "",
                                Panel.Axis.of(x + timeUnit(traces.getFirst())),
                                Panel.Axis.of(y),
                                traces.stream()
                                        .flatMap(trace -> {
                                            String mode = text(trace, "mode").toLowerCase(Locale.ROOT);
                                            return CurveCharts.marks(
                                                    data(
                                                            List.of(trace),
                                                            false,
                                                            start(traces.getFirst()),
                                                            traces.size() > 1),
                                                    "x",
                                                    "y",
                                                    "trace",
                                                    !mode.contains("line")
                                                            ? Panel.Shape.DOTS
                                                            : mode.contains("marker")
                                                                    ? Panel.Shape.JOINED_DOTS
                                                                    : Panel.Shape.LINE)
                                                    .stream();
                                        })
                                        .toList())));
                };
        chart = text(field(layout, "xAxis"), "type").equalsIgnoreCase("log") ? chart.logX() : chart;
        chart = text(field(layout, "yAxis"), "type").equalsIgnoreCase("log") ? chart.logY() : chart;
        return chart.title(text(layout, "title")).render();
    }

    private static ChartData data(List<Trace> traces, boolean labels) {
        return data(traces, labels, null, traces.size() > 1);
    }

    private static ChartData data(List<Trace> traces, boolean labels, @Nullable Object start, boolean named) {
        StringColumn names = StringColumn.create("trace");
        StringColumn texts = StringColumn.create("x");
        DoubleColumn xs = DoubleColumn.create("x");
        DoubleColumn ys = DoubleColumn.create("y");
        for (Trace trace : traces) {
            List<?> x = values(field(trace, "x"));
            List<?> y = values(field(trace, "y"));
            String name = named ? text(trace, "name") : "";
            for (int i = 0; i < Math.max(x.size(), y.size()); i++) {
                names.append(name);
                if (labels) {
                    texts.append(i < x.size() ? String.valueOf(x.get(i)) : "");
                } else {
                    xs.append(i < x.size() ? number(x.get(i), start) : i);
                }
                ys.append(i < y.size() ? number(y.get(i), null) : Double.NaN);
            }
        }
        return new ChartData(Table.create(names, labels ? texts : xs, ys));
    }

    private static @Nullable Object start(Trace trace) {
        return values(field(trace, "x")).stream()
                .filter(Temporal.class::isInstance)
                .findFirst()
                .orElse(null);
    }

    private static String timeUnit(Trace trace) {
        return start(trace) == null
                ? ""
                : (start(trace) instanceof LocalDate ? " (days" : " (seconds") + " after " + start(trace) + ")";
    }

    private static double number(@Nullable Object value, @Nullable Object start) {
        return switch (value) {
            case null -> Double.NaN;
            case Number number -> number.doubleValue();
            case Temporal time
            when start instanceof Temporal first ->
                first instanceof LocalDate
                        ? (double) first.until(time, ChronoUnit.DAYS)
                        : first.until(time, ChronoUnit.MILLIS) / 1000.0;
            default ->
                throw new BenchbookException("The figure has \"" + value
                        + "\" on an axis that needs numbers. Draw it as a bar or a box figure.");
        };
    }

    private static List<?> values(@Nullable Object array) {
        return array instanceof double[] numbers
                ? Arrays.stream(numbers).boxed().toList()
                : array instanceof Object[] objects ? Arrays.asList(objects) : List.of();
    }

    private static String text(@Nullable Object owner, String name) {
        return Objects.toString(field(owner, name), "");
    }

    /** Reads a field by reflection, because Tablesaw has no getters for a figure's contents. */
    private static @Nullable Object field(@Nullable Object owner, String name) {
        try {
            return owner == null ? null : FieldUtils.readField(owner, name, true);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
