package dev.benchbook.chart;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Internal. Flame graphs of folded stacks: function names, outermost first, separated by semicolons. */
public final class FlameGraphs {
    private static final double ROW = 14;
    private static final double MIN_WIDTH = 2;
    private static final int MAX_DEPTH = 45;
    private static final double WIDTH = Chart.WIDTH - 2 * TextPainter.MARGIN;

    /** A frame whose cost changed by this fraction of the baseline's total time is fully saturated. */
    private static final double FULL_COLOUR = 0.05;

    private FlameGraphs() {}

    private static final class Frame {
        final SortedMap<String, Frame> callees = new TreeMap<>();
        double cost;
        double baselineCost;

        void add(String stack, double addedCost, double addedBaselineCost) {
            Frame frame = this;
            for (Iterator<String> names = List.of(stack.split(";")).iterator();
                    ;
                    frame = frame.callees.computeIfAbsent(names.next(), _ -> new Frame())) {
                frame.cost += addedCost;
                frame.baselineCost += addedBaselineCost;
                if (!names.hasNext()) {
                    return;
                }
            }
        }
    }

    /** If {@code baseline} is not empty, each frame is coloured by its change in cost. */
    public static Chart of(String title, Map<String, Double> stacks, Map<String, Double> baseline) {
        Frame all = new Frame();
        stacks.forEach((stack, cost) -> all.add(stack, cost, 0));
        baseline.forEach((stack, cost) -> all.add(stack, 0, cost));
        List<Panel.Tile> tiles = new ArrayList<>();
        layOut("all", all, all, TextPainter.MARGIN, 0, tiles);
        return new Chart(List.of(new Panel.Tiles(
                title,
                "Callers are above what they call, and width is CPU time."
                        + (baseline.isEmpty()
                                ? ""
                                : " Orange costs more a transaction than in the baseline, blue less."),
                tiles)));
    }

    private static void layOut(String name, Frame frame, Frame all, double left, int depth, List<Panel.Tile> tiles) {
        double width = WIDTH * frame.cost / all.cost;
        if (!(width >= MIN_WIDTH) || depth > MAX_DEPTH) {
            return;
        }
        double change = (frame.cost - frame.baselineCost) / all.baselineCost / FULL_COLOUR;
        int fill = all.baselineCost == 0
                ? TextPainter.blend(0xFBE3B0, 0xEE9A55, Math.floorMod(name.hashCode(), 10) / 9.0)
                : TextPainter.blend(0xEEEEEE, change > 0 ? 0xEE8A3C : 0x56A4E0, Math.min(1, Math.abs(change)));
        tiles.add(new Panel.Tile(left, depth * ROW, width, ROW, fill, name));
        double at = left;
        for (Map.Entry<String, Frame> callee : frame.callees.entrySet()) {
            layOut(callee.getKey(), callee.getValue(), all, at, depth + 1, tiles);
            at += WIDTH * callee.getValue().cost / all.cost;
        }
    }
}
