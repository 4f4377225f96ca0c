package dev.benchbook.load.sql;

import dev.benchbook.model.run.MetricNames;
import dev.benchbook.model.run.Readings;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import org.HdrHistogram.Histogram;

/** Internal. The readings that a histogram of transactions' nanoseconds gives. */
public final class Latencies {
    private Latencies() {}

    /** Adds the percentiles and the histogram itself. */
    public static void add(Histogram latencies, Readings.Builder readings) {
        MetricNames.PERCENTILES.forEach(
                (name, percentile) -> readings.cost(name, "ms", latencies.getValueAtPercentile(percentile) / 1e6));
        ByteBuffer buffer = ByteBuffer.allocate(latencies.getNeededByteBufferCapacity());
        readings.latencies(Base64.getEncoder()
                .encodeToString(Arrays.copyOf(buffer.array(), latencies.encodeIntoCompressedByteBuffer(buffer))));
    }
}
