package dev.benchbook.formats;

import dev.benchbook.display.TableBuilder;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import tech.tablesaw.api.Table;

/** Aggregates a pgbench log by second, so that memory does not grow with the number of lines. */
final class LogSummary {
    private static final long MIN_EPOCH_SECOND = 100_000_000;
    private static final long MAX_SECONDS = 1_000_000;

    boolean aggregate;
    int columns;
    long lines;
    private final NavigableMap<Long, Bin> bins = new TreeMap<>();
    private final Histogram latencies = new Histogram(3);
    private Bin bin = new Bin();
    private long binSecond = -1;
    private double began = Double.POSITIVE_INFINITY;
    private double ended;

    private static final class Bin {
        double done;
        double micros;
        double longest;
        double failed;
        double skipped;
    }

    void add(LogLines line) {
        if (lines++ == 0) {
            aggregate = line.field(0) >= MIN_EPOCH_SECOND;
            columns = line.count();
        }
        long second = line.field(aggregate ? 0 : 4);
        if (line.count() != columns || columns < 6 || (!aggregate && columns > 8)) {
            throw line.fault("has " + line.count() + " columns"
                    + (lines > 1 ? ", and the first has " + columns : ", as no log of pgbench does"));
        }
        if (second != binSecond) {
            if (second < MIN_EPOCH_SECOND
                    || (!bins.isEmpty()
                            && Math.max(second, bins.lastKey()) - Math.min(second, bins.firstKey()) > MAX_SECONDS)) {
                throw line.fault("has a time that is far from the others");
            }
            bin = bins.computeIfAbsent(second, _ -> new Bin());
            binSecond = second;
        }
        if (aggregate) {
            addInterval(line);
        } else {
            addTransaction(line, second + line.field(5) / 1e6);
        }
    }

    /**
     * Since pgbench 15, two failure counts follow the 13th column, and since 19, three. Before 15, the skipped count
     * was the last column.
     */
    private void addInterval(LogLines line) {
        bin.done += line.field(1);
        bin.micros += line.field(2);
        bin.longest = Math.max(bin.longest, (double) line.field(5));
        bin.skipped += line.field(10);
        bin.failed += line.field(13) + line.field(14) + line.field(15);
    }

    private void addTransaction(LogLines line, double at) {
        String word = line.word();
        ended = Math.max(ended, at);
        began = Math.min(began, at - (word.isEmpty() ? line.field(2) / 1e6 : 0));
        if (word.isEmpty()) {
            bin.done++;
            bin.micros += line.field(2);
            bin.longest = Math.max(bin.longest, (double) line.field(2));
            latencies.recordValue(Math.min(line.field(2), Long.MAX_VALUE / 4));
        } else if (word.equals("skipped")) {
            bin.skipped++;
        } else {
            bin.failed++;
        }
    }

    long firstSecond() {
        return bins.firstKey();
    }

    double skipped() {
        return sum(each -> each.skipped);
    }

    private double sum(ToDoubleFunction<Bin> part) {
        return bins.values().stream().mapToDouble(part).sum();
    }

    /**
     * The interval in seconds. An aggregate log does not state it, so it is the smallest gap; NaN for a single line.
     */
    private double interval() {
        return !aggregate
                ? 1
                : bins.keySet().stream()
                        .skip(1)
                        .mapToDouble(second -> (double) (second - bins.lowerKey(second)))
                        .min()
                        .orElse(Double.NaN);
    }

    Table timeline() {
        double interval = interval();
        List<Long> seconds = aggregate
                ? List.copyOf(bins.keySet())
                : LongStream.rangeClosed(bins.firstKey(), bins.lastKey())
                        .boxed()
                        .toList();
        Function<Long, Bin> at = second -> bins.getOrDefault(second, new Bin());
        return TableBuilder.of("Timeline", seconds)
                .count("second", second -> second - firstSecond())
                .number("tps", second -> at.apply(second).done / interval)
                .number("transactions", second -> at.apply(second).done)
                .number("latency_ms", second -> at.apply(second).micros / 1e3 / at.apply(second).done)
                .number("max_ms", second -> at.apply(second).done == 0 ? Double.NaN : at.apply(second).longest / 1e3)
                .number("failed", second -> at.apply(second).failed)
                .number("skipped", second -> at.apply(second).skipped)
                .table();
    }

    /** A log does not say how its run ended, so the status is partial. */
    Table row() {
        double done = sum(each -> each.done);
        double seconds = aggregate ? bins.lastKey() - bins.firstKey() + interval() : ended - began;
        TableBuilder<String> row = TableBuilder.of("Summary", List.of("pgbench"))
                .text("tool", tool -> tool)
                .whole("run", _ -> 1)
                .number("throughput", _ -> seconds > 0 ? done / seconds : Double.NaN)
                .text("unit", _ -> "tps")
                .text("status", _ -> "partial")
                .number("seconds", _ -> seconds)
                .number("transactions", _ -> done)
                .number("failed", _ -> sum(each -> each.failed))
                .number("skipped", _ -> skipped())
                .number("latency_ms", _ -> sum(each -> each.micros) / 1e3 / done);
        if (latencies.getTotalCount() > 0) {
            Stream.of("50", "95", "99", "99.9")
                    .forEach(percentile -> row.number(
                            "p" + percentile.replace(".", "") + "_ms",
                            _ -> latencies.getValueAtPercentile(Double.parseDouble(percentile)) / 1e3));
        }
        return row.table();
    }
}
