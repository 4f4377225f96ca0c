package dev.benchbook.load.pgbench;

import static java.time.Duration.ofSeconds;

import dev.benchbook.engine.slice.VariantClock;
import dev.benchbook.engine.slice.Window;
import dev.benchbook.failure.Require;
import dev.benchbook.model.BenchbookException;
import dev.benchbook.text.QuietFiles;
import dev.benchbook.text.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.apache.commons.lang3.StringUtils;

/** pgbench's log of each transaction, which its threads write into this folder. At a fixed rate a latency counts from when the transaction was due. */
record TransactionLog(Path folder) {
    private static final String PREFIX = "transactions";

    /** Of a longer measurement only a sample is logged, so that the log stays in the page cache. */
    private static final Duration LOGGED_IN_FULL = ofSeconds(30);

    /** A line takes pgbench some microseconds, so a faster load is sampled too. */
    private static final double MOST_LINES_A_SECOND = 4000;
    /** The fields of a line, in microseconds and seconds. */
    private static final int LATENCY = 2;

    private static final int END_SECOND = 4;
    private static final int END_MICROS = 5;

    /** {@code tps} is the expected throughput, or 0 if that is not known. */
    List<String> options(Duration measure, double tps) {
        double share = Math.min(1, MOST_LINES_A_SECOND / tps)
                * Math.min(1, Units.seconds(LOGGED_IN_FULL) / Units.seconds(measure));
        return List.of("--log", "--log-prefix=" + PREFIX, Units.format("--sampling-rate=%.6f", share));
    }

    /** The latencies on the variant's clock, in nanoseconds. The files are removed. */
    Histogram take(VariantClock clock) {
        long epochToNanoTime = System.nanoTime() - ChronoUnit.NANOS.between(Instant.EPOCH, Instant.now());
        Histogram latencies = new Histogram(3);
        for (String name : QuietFiles.list(folder, PREFIX + "\\.[\\d.]+")) {
            try (Stream<String> lines = Files.lines(folder.resolve(name))) {
                // A transaction that failed has a word in place of its latency.
                lines.map(line -> StringUtils.split(line, ' '))
                        .filter(fields -> fields.length > END_MICROS && StringUtils.isNumeric(fields[LATENCY]))
                        .forEach(fields -> {
                            long ended = epochToNanoTime
                                    + Long.parseLong(fields[END_SECOND]) * Window.SECOND
                                    + Long.parseLong(fields[END_MICROS]) * 1000;
                            latencies.recordValue(Math.max(
                                    0, clock.at(ended) - clock.at(ended - Long.parseLong(fields[LATENCY]) * 1000)));
                        });
                Files.delete(folder.resolve(name));
            } catch (IOException e) {
                throw new BenchbookException("Could not read pgbench's log: " + e.getMessage(), e);
            }
        }
        Require.that(latencies.getTotalCount() > 0, "pgbench logged no transaction. Measure for longer.");
        return latencies;
    }
}
