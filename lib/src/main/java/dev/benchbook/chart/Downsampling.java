package dev.benchbook.chart;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Leaves out points that would not change the picture. */
final class Downsampling {
    static final int MANY = 2000;
    private static final int COLUMNS = 400;
    private static final int ROWS = 130;

    private Downsampling() {}

    /**
     * The indexes of the points to draw: for dots, one per grid cell; for a line, the first, lowest, highest and last
     * in each grid column.
     */
    static int[] keep(double[] x, double[] y, boolean dots) {
        int[] all = IntStream.range(0, x.length)
                .filter(i -> Double.isFinite(x[i]) && Double.isFinite(y[i]))
                .toArray();
        if (all.length <= MANY) {
            return all;
        }
        IntUnaryOperator column = cells(x, all, COLUMNS);
        if (dots) {
            IntUnaryOperator row = cells(y, all, ROWS);
            BitSet taken = new BitSet();
            IntStream.Builder kept = IntStream.builder();
            for (int i : all) {
                int cell = column.applyAsInt(i) * (ROWS + 1) + row.applyAsInt(i);
                if (!taken.get(cell)) {
                    taken.set(cell);
                    kept.add(i);
                }
            }
            return kept.build().toArray();
        }
        int[][] ends = new int[COLUMNS + 1][];
        for (int i : all) {
            int[] seen = requireNonNullElse(ends[column.applyAsInt(i)], new int[] {i, i, i, i});
            seen[1] = y[i] < y[seen[1]] ? i : seen[1];
            seen[2] = y[i] > y[seen[2]] ? i : seen[2];
            seen[3] = i;
            ends[column.applyAsInt(i)] = seen;
        }
        return Arrays.stream(ends)
                .filter(Objects::nonNull)
                .flatMapToInt(Arrays::stream)
                .sorted()
                .distinct()
                .toArray();
    }

    private static IntUnaryOperator cells(double[] values, int[] positions, int count) {
        DoubleSummaryStatistics range =
                Arrays.stream(positions).mapToDouble(i -> values[i]).summaryStatistics();
        return i ->
                Math.clamp((long) ((values[i] - range.getMin()) / (range.getMax() - range.getMin()) * count), 0, count);
    }
}
