package dev.benchbook.analysis;

import dev.benchbook.display.TableBuilder;
import dev.benchbook.failure.Require;
import dev.benchbook.publication.Finding;
import dev.benchbook.stats.Trend;
import dev.benchbook.text.Units;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import tech.tablesaw.api.Table;

/** What noise does to a series of figures. */
public final class Noise {
    private static final int SIMULATIONS = 20_000;

    private Noise() {}

    /** A sentence on how figures vary: their standard deviation over their mean, with its 95% interval for normal noise. */
    public static String variation(double[] figures) {
        Finding.Interval variation = Finding.variationOf(figures);
        return figures.length < 2
                ? "too few runs to tell how they vary"
                : Units.format(
                        "%d runs vary by %.1f%%, 95%% interval %.1f to %.1f%%",
                        figures.length, 100 * variation.figure(), 100 * variation.low(), 100 * variation.high());
    }

    /** The share of the figures' variance, from 0 to 1, that their position in a cycle of this length explains. */
    public static double cycleShare(double[] figures, int period) {
        Require.that(
                period >= 2 && figures.length >= 2 * period,
                "A cycle needs a period of 2 or more, and figures for two periods.");
        return Trend.cycle(figures, period).share();
    }

    /**
     * Simulates taking the best of so many runs on two systems that do not differ. A row for each number of runs says how far the best
     * lies above the truth, and how often the two bests are at least {@code ratio} apart.
     *
     * @param deviation the standard deviation of a run, such as 0.02 for 2%
     */
    public static Table bestOf(double deviation, double ratio, int... runs) {
        Require.fraction(deviation, "The deviation");
        Require.that(
                ratio > 0 && IntStream.of(runs).allMatch(count -> count >= 1 && count <= 1000),
                "Give a ratio above 0, and 1 to 1000 runs.");
        Random random = new Random(0);
        IntToDoubleFunction best = count -> DoubleStream.generate(() -> random.nextGaussian(0, deviation))
                .limit(count)
                .max()
                .orElseThrow();
        return TableBuilder.of(
                        "Simulated: two systems that do not differ",
                        IntStream.of(runs).boxed().toList())
                .whole("best of", count -> count)
                .number("above the truth (%)", count -> percent(() -> Math.expm1(best.applyAsDouble(count))))
                .number(
                        Units.format("%.1f%% or more apart (%% of cases)", 100 * Math.abs(ratio - 1)),
                        count -> percent(() -> gap(best, count) >= Math.abs(Math.log(ratio)) ? 1 : 0))
                .table();
    }

    private static double gap(IntToDoubleFunction best, int count) {
        double first = best.applyAsDouble(count);
        return Math.abs(best.applyAsDouble(count) - first);
    }

    private static double percent(DoubleSupplier draw) {
        return Math.round(1000
                        * DoubleStream.generate(draw)
                                .limit(SIMULATIONS)
                                .average()
                                .orElseThrow())
                / 10.0;
    }
}
