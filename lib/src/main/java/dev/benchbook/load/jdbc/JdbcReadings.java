package dev.benchbook.load.jdbc;

import dev.benchbook.failure.Require;
import dev.benchbook.load.sql.Latencies;
import dev.benchbook.load.sql.TransactionCounts;
import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.workload.Transactions;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.HdrHistogram.Histogram;

/** Adds up what the clients of one server have measured. */
record JdbcReadings(Transactions spec, List<JdbcClient> clients, Histogram latencies) {
    Readings.Builder collect() {
        double done = sum(client -> client.done);
        Require.that(
                done > 0,
                "No transaction succeeded while measuring; " + (long) sum(client -> client.failed)
                        + " failed. Measure for longer, or check the script.");
        Readings.Builder readings = new Readings.Builder("workload");
        if (spec.isTpcc()) {
            readings.gain(
                    "nopm",
                    "new orders/min",
                    60 * perSecond(client -> (double) client.headline, client -> (double) client.nanos));
        }
        double tps = perSecond(client -> (double) client.done, client -> (double) client.nanos);
        readings.gain("tps", "transactions/s", tps);
        addTimeline(readings);
        addLatencies(readings);
        TransactionCounts.add(readings, done, sum(client -> client.failed), sum(client -> client.retries));
        return readings;
    }

    LoadTotals totals(double seconds) {
        return new LoadTotals(
                sum(client -> client.executed),
                seconds,
                new LoadTotals.Client(sum(client -> client.cpuNanos) / 1e9, clients.size(), true));
    }

    /**
     * The sum of the clients' rates, each over its own measured time. A client with no measured time is given the
     * others' mean rate.
     */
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
        first.nanos.seconds().forEach(second -> {
            ToDoubleFunction<JdbcClient> count = client -> client.timeline.transactions.at(second);
            tps.add(perSecond(count, client -> client.timeline.nanos.at(second)));
            latency.add(clients.stream()
                            .mapToDouble(client -> client.timeline.latencyNanos.at(second))
                            .sum()
                    / 1e6
                    / clients.stream().mapToDouble(count).sum());
        });
        readings.throughput("tps", "transactions/s", first.firstSecond, tps)
                .series("latency_mean", "ms", first.firstSecond, latency);
    }

    private void addLatencies(Readings.Builder readings) {
        clients.forEach(client -> client.latencies.flush());
        if (latencies.getTotalCount() > 0) {
            readings.cost("latency_mean", "ms", latencies.getMean() / 1e6);
            Latencies.add(latencies, readings);
        }
    }

    private double sum(ToLongFunction<JdbcClient> count) {
        return (double) clients.stream().mapToLong(count).sum();
    }
}
