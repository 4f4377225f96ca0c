package dev.benchbook.chart;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.StringColumn;
import tech.tablesaw.api.Table;

/** Seeded tables of figures of every size, and of any distance from each other. */
class ExtremesTest {
    private static double[] figures(Random random) {
        double size = Math.pow(10, random.nextInt(4) == 0 ? random.nextInt(-323, 308) : random.nextInt(-20, 20));
        double spread = Math.pow(10, -random.nextInt(18));
        DoubleSupplier next =
                switch (random.nextInt(4)) {
                    case 0 -> () -> size * (1 + spread * random.nextDouble());
                    case 1 -> () -> size * random.nextDouble(-1, 1);
                    case 2 -> () -> Math.pow(10, random.nextDouble(-300, 300));
                    default ->
                        () -> new double[] {0, size, Double.MAX_VALUE, -Double.MAX_VALUE, Double.MIN_VALUE}
                                [random.nextInt(5)];
                };
        return DoubleStream.generate(next).limit(3).toArray();
    }

    @Test
    @Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void anyFiniteFiguresAreDrawn() {
        for (int seed = 0; seed < Integer.getInteger("charts", 160); seed++) {
            Random random = new Random(new SplittableRandom(seed).nextLong());
            double[] x = figures(random);
            Table table = Table.create(
                    DoubleColumn.create("x", x),
                    DoubleColumn.create("y", figures(random)),
                    StringColumn.create("by", "a", "a", "b"));
            double[] ratios = DoubleStream.of(x).map(Math::abs).sorted().toArray();
            Chart chart =
                    switch (seed % 8) {
                        case 0 -> Charts.line(table, "x", "y");
                        case 1 -> Charts.scatter(table, "x", "y").logX().logY();
                        case 2 -> Charts.sweep(table, "x", "y", "by");
                        case 3 -> Charts.trials(table, "y", "by");
                        case 4 -> Charts.box(table, "y", "by");
                        case 5 -> Charts.histogram(table, "y");
                        case 6 -> Charts.bar(table, "by", "y");
                        default ->
                            ForestPlot.of(
                                    "",
                                    "difference",
                                    List.of(new ForestPlot.Line(
                                            "B", "", ratios[1], ratios[0], ratios[2], List.of(), "")));
                    };
            assertThat(chart.size(400, 200).render().getFirst().data())
                    .as("seed " + seed)
                    .containsKey("image/png");
        }
    }
}
