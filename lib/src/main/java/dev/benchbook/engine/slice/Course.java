package dev.benchbook.engine.slice;

import static java.time.Duration.ofSeconds;

import dev.benchbook.stats.Estimate;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoublePredicate;
import java.util.stream.IntStream;

/** How a figure changed while the pilot ran. */
final class Course {
    /** Any split of the figures may be chosen, so a step has to be very clear. */
    private static final double ALPHA = 0.0005;

    private static final int FEWEST_SETTLED = 4;

    /** The more figures there are, the shorter each is, and the more easily one hiccup of the machine makes it stand out. */
    private static final int FIGURES_FOR_AN_OUTLIER = 16;

    /** A step is found in the middle of a gradual change. */
    private static final double MARGIN = 1.5;

    private final List<Point> points = new ArrayList<>();

    /** A logarithm that was measured over this span of a load's own time, in nanoseconds. */
    private record Point(long from, long to, double figure) {}

    void add(long from, long to, double figure) {
        if (Double.isFinite(figure)) {
            points.add(new Point(from, to, figure));
        }
    }

    /**
     * The time after which it is steady, or {@code warmup} if it is by then.
     *
     * @param matters whether a step of this size, from the earlier figures to the later, is worth waiting for
     */
    Duration settlesAfter(Duration warmup, DoublePredicate matters) {
        List<Point> later = points.stream()
                .filter(point -> point.from() >= warmup.toNanos())
                .toList();
        double[] figures = later.stream().mapToDouble(Point::figure).toArray();
        return IntStream.rangeClosed(1 + figures.length / FIGURES_FOR_AN_OUTLIER, figures.length - FEWEST_SETTLED)
                .boxed()
                .min(Comparator.comparingDouble(split -> step(figures, split).error()
                        / Math.abs(step(figures, split).mean())))
                .filter(split -> matters.test(step(figures, split).mean())
                        && !(step(figures, split).pValue() > ALPHA))
                .map(split ->
                        ofSeconds((long) Math.ceil(MARGIN * later.get(split - 1).to() / Window.SECOND)))
                .orElse(warmup);
    }

    /** The mean after the split less that before it, with the variance pooled, as there may be only one figure before. */
    private static Estimate step(double[] figures, int split) {
        Estimate before = Estimate.of(Arrays.copyOf(figures, split));
        Estimate after = Estimate.of(Arrays.copyOfRange(figures, split, figures.length));
        double squares = IntStream.range(0, figures.length)
                .mapToDouble(i -> Math.pow(figures[i] - (i < split ? before : after).mean(), 2))
                .sum();
        int freedom = figures.length - 2;
        return new Estimate(
                after.mean() - before.mean(),
                Math.sqrt(squares / freedom * (1 / before.count() + 1 / after.count())),
                freedom,
                figures.length);
    }
}
