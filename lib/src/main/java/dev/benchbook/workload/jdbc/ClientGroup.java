package dev.benchbook.workload.jdbc;

import static java.time.Duration.ofNanos;
import static java.util.Objects.requireNonNullElse;

import dev.benchbook.model.BenchbookException;
import dev.benchbook.model.LoadTotals;
import dev.benchbook.model.Readings;
import dev.benchbook.model.Schedule;
import dev.benchbook.model.Units;
import dev.benchbook.process.Watchdog;
import dev.benchbook.workload.sql.Target;
import dev.benchbook.workload.sql.TransactionCounts;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The clients of one server, and the sum of what they measured. */
final class ClientGroup {
    final Target target;
    final List<JdbcClient> clients = new ArrayList<>();

    private final AtomicReference<@Nullable String> failure = new AtomicReference<>();

    private final Histogram latencies = new Histogram(3);
    private long measuredNanos;
    private long slowNanos;
    private int slowInARow;
    private long quickestMean = Long.MAX_VALUE;
    private boolean longerThanSlices;

    ClientGroup(Target target) {
        this.target = target;
    }

    void connect(Schedule schedule, long seed) throws SQLException {
        clients.add(new JdbcClient(target, clients.size(), schedule, seed, new LatencyBuffer(latencies)));
    }

    /** Ends this server's trial, for the first reason given. */
    void fail(Throwable cause) {
        failure.compareAndSet(
                null, "The workload was aborted: " + requireNonNullElse(cause.getMessage(), cause.toString()));
        clients.forEach(JdbcClient::terminate);
    }

    boolean working() {
        return failure.get() == null;
    }

    /** Books a stretch that the clients have finished. */
    void account(LoadWindow window) {
        if (window.dropped == 0 || !working()) {
            return;
        }
        long slow = (long) sum(client -> client.slowNanos) / clients.size();
        long spent = Math.max(window.length, (long) sum(client -> client.lastNanos) / clients.size());
        slowInARow = 2 * slow > spent ? slowInARow + 1 : 0;
        if (sum(client -> client.lastCount) > 0) {
            quickestMean =
                    Math.min(quickestMean, (long) (sum(client -> client.lastNanos) / sum(client -> client.lastCount)));
        }
        longerThanSlices = quickestMean > window.length;
        if (window.isMeasured()) {
            measuredNanos += spent;
            slowNanos += slow;
        }
    }

    /** Whether it is already plain that transactions are too long for slices. */
    boolean hopelesslySlow() {
        return slowInARow >= (longerThanSlices ? 2 : 15);
    }

    UnfitForSlices tooSlow() {
        return new UnfitForSlices.TooSlow(ofNanos(quickestMean));
    }

    /** Whether a third of the measured time went to transactions longer than a tenth of a slice. */
    boolean slow() {
        return 3 * slowNanos > measuredNanos;
    }

    /** Makes the server's counters of what the clients did up to date. */
    void flushStatistics() {
        ask(JdbcClient::flushStatistics);
    }

    void checkSessions() {
        ask(JdbcClient::checkSessionAfterwards);
    }

    private void ask(Consumer<JdbcClient> question) {
        try (Watchdog _ = Watchdog.after(
                Watchdog.STEP,
                () -> fail(new BenchbookException(
                        "The server did not answer within " + Units.time(Watchdog.STEP) + ".")))) {
            clients.forEach(question);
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
        double done = sum(client -> client.done);
        if (done == 0) {
            target.failed("No transaction succeeded while measuring; " + (long) sum(client -> client.failed)
                    + " failed. Measure for longer, or check the script.");
            return;
        }
        Readings.Builder readings = new Readings.Builder("workload");
        if (target.workload().isTpcc()) {
            readings.gain(
                    "nopm",
                    "new orders/min",
                    60 * perSecond(client -> (double) client.headline, client -> (double) client.nanos));
        }
        double tps = perSecond(client -> (double) client.done, client -> (double) client.nanos);
        readings.gain("tps", "transactions/s", tps);
        addTimeline(readings);
        addLatencies(readings);
        TransactionCounts.add(
                readings, target.workload(), tps, done, sum(client -> client.failed), sum(client -> client.retries));
        if (slow()) {
            readings.warn(
                    "long-transactions",
                    "Much of the time went to transactions longer than a tenth of a slice, so slices cancel little of the noise. Ask for longer slices or whole trials.");
        }
        target.measured(
                readings.build(),
                new LoadTotals(sum(client -> client.executed), sum(client -> client.cpuNanos) / 1e9, clients.size()));
    }

    /** The sum of the clients' rates, each over its own time. One that has no time is taken to be like the others. */
    private double perSecond(ToDoubleFunction<JdbcClient> count, ToDoubleFunction<JdbcClient> nanos) {
        return clients.size()
                * clients.stream()
                        .filter(client -> nanos.applyAsDouble(client) > 0)
                        .mapToDouble(client -> 1e9 * count.applyAsDouble(client) / nanos.applyAsDouble(client))
                        .average()
                        .orElse(Double.NaN);
    }

    private void addTimeline(Readings.Builder readings) {
        ClientTimeline first = clients.getFirst().timeline;
        List<Double> tps = new ArrayList<>();
        List<Double> latency = new ArrayList<>();
        IntStream.range(0, first.nanos.length).forEach(bin -> {
            ToDoubleFunction<JdbcClient> count = client -> client.timeline.transactions[bin];
            tps.add(perSecond(count, client -> client.timeline.nanos[bin]));
            latency.add(clients.stream()
                            .mapToDouble(client -> client.timeline.latencyNanos[bin])
                            .sum()
                    / 1e6
                    / clients.stream().mapToDouble(count).sum());
        });
        readings.series("tps", "transactions/s", first.firstSecond, tps)
                .series("latency_mean", "ms", first.firstSecond, latency);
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

    private double sum(ToLongFunction<JdbcClient> count) {
        return (double) clients.stream().mapToLong(count).sum();
    }
}
