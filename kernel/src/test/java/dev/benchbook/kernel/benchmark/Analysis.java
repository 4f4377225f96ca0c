package dev.benchbook.kernel.benchmark;

import dev.benchbook.chart.Chart;
import dev.benchbook.chart.Charts;
import dev.benchbook.formats.PgbenchLog;
import dev.benchbook.host.Host;
import dev.benchbook.text.Units;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import tech.tablesaw.api.DoubleColumn;
import tech.tablesaw.api.Table;

/** Times the summary of a log, or without one, charts of a million points. */
public final class Analysis {
    private Analysis() {}

    public static void main(String[] log) {
        if (log.length > 0) {
            long began = System.nanoTime();
            double lines = PgbenchLog.of(Path.of(log[0]))
                    .summary()
                    .doubleColumn("transactions")
                    .get(0);
            System.out.println(Units.format(
                    "log: %.1f million lines a second, peak memory %d MB",
                    1e3 * lines / (System.nanoTime() - began),
                    Host.LOCAL.amount("/proc/self/status", "VmHWM").orElseThrow() / Units.MB));
            return;
        }
        Random random = new Random(1);
        Table table = Table.create(
                DoubleColumn.create("x", IntStream.range(0, 1_000_000).asDoubleStream()),
                DoubleColumn.create(
                        "y", DoubleStream.generate(random::nextGaussian).limit(1_000_000)));
        for (String kind : List.of("line, the first chart", "scatter", "histogram")) {
            long began = System.nanoTime();
            Chart chart = kind.equals("scatter")
                    ? Charts.scatter(table, "x", "y")
                    : kind.equals("histogram") ? Charts.histogram(table, "y") : Charts.line(table, "x", "y");
            long bytes = chart.render().getFirst().data().values().stream()
                    .mapToLong(String::length)
                    .sum();
            System.out.println(
                    Units.format("%s: %.2f s, %d kB", kind, (System.nanoTime() - began) / 1e9, bytes / Units.KB));
        }
    }
}
