package dev.benchbook.workload;

import static java.util.Objects.requireNonNullElse;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.Readings;
import dev.benchbook.model.Schedule;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The clients of one server, and the sum of what they measured. */
final class Crew {
    final Target target;
    final List<Client> clients = new ArrayList<>();

    private final AtomicReference<@Nullable String> failure = new AtomicReference<>();
    private final SortedMap<Integer, Long> countedNanos = new TreeMap<>();
    private final Histogram latencies = new Histogram(3);
    private long measuredNanos;
    private long slowNanos;
    private int slowInARow;

    Crew(Target target) {
        this.target = target;
    }

    void connect(Schedule schedule, long seed) throws SQLException {
        clients.add(new Client(target, clients.size(), schedule, seed, new Latencies(latencies)));
    }

    /** Ends this server's trial, for the first reason given. */
    void fail(Throwable cause) {
        failure.compareAndSet(
                null, "The workload was aborted: " + requireNonNullElse(cause.getMessage(), cause.toString()));
        clients.forEach(Client::close);
    }

    boolean working() {
        return failure.get() == null;
    }

    /** Books a stretch that the clients have finished. */
    void account(Stretch stretch) {
        long end = stretch.ownStart() + stretch.length();
        for (long from = stretch.ownStart() + stretch.dropped(), to; from < end; from = to) {
            to = Math.min(end, (Stretch.second(from) + 1) * Stretch.SECOND);
            countedNanos.merge(Stretch.second(from), to - from, Long::sum);
        }
        long slow = stretch.dropped() == 0
                ? 0
                : clients.stream().mapToLong(client -> client.slowNanos).sum() / clients.size();
        slowInARow = 2 * slow > stretch.length() ? slowInARow + 1 : 0;
        if (stretch.ownStart() >= 0) {
            measuredNanos += stretch.length();
            slowNanos += slow;
        }
    }

    /** Whether it is already plain that transactions are too long for slices. */
    boolean hopelesslySlow() {
        return slowInARow >= 15;
    }

    /** Whether a third of the measured time went to transactions longer than a tenth of a slice. */
    boolean slow() {
        return 3 * slowNanos > measuredNanos;
    }

    /** Makes the server's counters of what the clients did up to date. */
    void flushStatistics() {
        try {
            clients.forEach(Client::flushStatistics);
        } catch (BenchbookException e) {
            fail(e);
        }
    }

    void report() {
        String reason = failure.get();
        if (reason != null) {
            target.failed(reason);
            return;
        }
        int first = clients.getFirst().firstSecond;
        List<Double> tps = new ArrayList<>();
        List<Double> latency = new ArrayList<>();
        double done = 0;
        for (int i = 0; i < clients.getFirst().done.length; i++) {
            int bin = i;
            double count = sum(client -> client.done[bin]);
            tps.add(count * Stretch.SECOND / countedNanos.getOrDefault(first + i, 0L));
            latency.add(sum(client -> client.latencyNanos[bin]) / 1e6 / count);
            done += first + i >= 0 ? count : 0;
        }
        if (done == 0) {
            target.failed("No transaction succeeded while measuring; " + (long) sum(client -> client.failed)
                    + " failed. Measure for longer, or check the script.");
            return;
        }
        double seconds = countedNanos.tailMap(0).values().stream()
                        .mapToLong(Long::longValue)
                        .sum()
                / 1e9;
        Readings.Builder readings = new Readings.Builder("workload");
        if (target.workload().scripts().isEmpty()) {
            readings.gain("nopm", "new orders/min", 60 * sum(client -> client.headline) / seconds);
        }
        readings.gain("tps", "transactions/s", done / seconds)
                .series("tps", "transactions/s", first, tps)
                .series("latency_mean", "ms", first, latency);
        addLatencies(readings);
        Outcomes.add(
                readings,
                target.workload(),
                done / seconds,
                done,
                sum(client -> client.failed),
                sum(client -> client.retries));
        if (slow()) {
            readings.warn(
                    "long-transactions",
                    "Much of the time went to transactions longer than a tenth of a slice, which slices measure badly. Ask for longer slices or whole trials.");
        }
        target.measured(readings.build());
    }

    private void addLatencies(Readings.Builder readings) {
        clients.forEach(client -> client.latencies.flush());
        if (latencies.getTotalCount() > 0) {
            readings.cost("latency_mean", "ms", latencies.getMean() / 1e6);
            Stream.of("50", "95", "99", "99.9")
                    .forEach(percentile -> readings.cost(
                            "latency_p" + percentile.replace(".", ""),
                            "ms",
                            latencies.getValueAtPercentile(Double.parseDouble(percentile)) / 1e6));
            ByteBuffer buffer = ByteBuffer.allocate(latencies.getNeededByteBufferCapacity());
            readings.latencies(Base64.getEncoder()
                    .encodeToString(Arrays.copyOf(buffer.array(), latencies.encodeIntoCompressedByteBuffer(buffer))));
        }
    }

    private double sum(ToLongFunction<Client> count) {
        return (double) clients.stream().mapToLong(count).sum();
    }
}
