package dev.benchbook.chart;

import static java.util.Objects.requireNonNull;

import dev.benchbook.model.run.TrialMethod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Marks where the curves of a table of results pass from one method to another, since methods differ in their absolute figures. */
final class MethodChanges {
    private static final int MOST_NOTES = 5;

    private final ChartData data;
    private final String x;
    private final double[] xs;
    private final Set<String> notes = new LinkedHashSet<>();

    MethodChanges(ChartData data, String x) {
        this.data = data;
        this.x = x;
        xs = data.numbers(x);
    }

    /** The curve through these rows in pieces of one method each, with dashes between them.  */
    List<Panel.Mark> split(Panel.Mark curve, int[] rows) {
        if (!data.table().containsColumn(TrialMethod.COLUMN)) {
            return List.of(curve);
        }
        Map<Double, SortedSet<String>> methods = new HashMap<>();
        Map<Double, String> places = new HashMap<>();
        for (int row : rows) {
            methods.computeIfAbsent(xs[row], _ -> new TreeSet<>()).add(data.text(TrialMethod.COLUMN, row));
            places.put(xs[row], data.text(x, row));
        }
        methods.values().forEach(labels -> labels.remove("")); // a variant that was not run
        if (methods.values().stream().flatMap(Set::stream).distinct().count() < 2) {
            return List.of(curve);
        }
        List<Panel.Mark> pieces = new ArrayList<>();
        List<Double> at = curve.x();
        for (int from = 0, to = 1; to <= at.size(); to++) {
            SortedSet<String> method = requireNonNull(methods.get(at.get(from)));
            if (to == at.size() || !method.equals(methods.get(at.get(to)))) {
                pieces.add(part(curve, curve.shape(), from, to));
                if (to < at.size()) {
                    pieces.add(part(curve, Panel.Shape.RULE, to - 1, to + 1));
                }
                if (!method.isEmpty()) {
                    notes.add(String.join(" and ", method) + " at " + places.get(at.get(from))
                            + (to - from > 1 ? " to " + places.get(at.get(to - 1)) : ""));
                }
                from = to;
            }
        }
        return pieces;
    }

    private static Panel.Mark part(Panel.Mark curve, Panel.Shape shape, int from, int to) {
        return new Panel.Mark(
                curve.group(), shape, curve.x().subList(from, to), curve.y().subList(from, to));
    }

    /** What to say under the curves that have been split. */
    List<Panel> notes() {
        return notes.isEmpty()
                ? List.of()
                : Stream.of(
                                Stream.of(
                                        "Dashes join points that were measured by different methods, which shifts absolute figures:"),
                                notes.stream().limit(MOST_NOTES).map(note -> "– " + note),
                                Stream.of("– and " + (notes.size() - MOST_NOTES) + " more; see the column "
                                                + TrialMethod.COLUMN)
                                        .filter(_ -> notes.size() > MOST_NOTES))
                        .flatMap(lines -> lines)
                        .<Panel>map(Panel.Tiles::note)
                        .toList();
    }
}
