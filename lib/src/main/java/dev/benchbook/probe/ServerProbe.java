package dev.benchbook.probe;

import dev.benchbook.host.Host;
import dev.benchbook.model.LoadTotals;
import dev.benchbook.model.Readings;
import dev.benchbook.model.Transactions;
import dev.benchbook.model.Units;
import dev.benchbook.postgres.Cluster;
import dev.benchbook.postgres.Sql;
import dev.benchbook.process.Pid;
import java.sql.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/**
 * What a server's own processes and statistics say. They do nothing while the load is elsewhere, so they are
 * read only at both ends of the measurement.
 */
final class ServerProbe implements Probe {
    private static final int MINOR_FAULTS = 10;
    private static final int MAJOR_FAULTS = 12;
    private static final int USER_TIME = 14;
    private static final int MOST_ATTEMPTS = 20;
    private static final long SMALLEST_PAGE = 4 * Units.KB;

    /** Less CPU time than this is mostly that of starting and connecting. */
    private static final double LEAST_CLIENT_SECONDS = 0.1;

    private final Cluster cluster;
    private final Connection connection;

    private final boolean steadyBackends;
    private Map<String, Double> before = Map.of();
    private final Supplier<List<Long>> processes;
    private final LoadClock clock = new LoadClock();
    private long pageTables;
    private int nextLook;

    ServerProbe(Cluster cluster, Connection connection, Transactions workload, Supplier<List<Long>> processes) {
        this.processes = processes;
        this.cluster = cluster;
        this.connection = connection;

        // pgbench connects anew to measure, so no warm-up would spare its backends their first touches.
        steadyBackends = workload.driver() == Transactions.Driver.JDBC;
    }

    @Override
    public void begin() {
        before = counters();
    }

    @Override
    public void enter() {
        clock.enter();
    }

    @Override
    public void leave(int second) {
        clock.leave(second);
        if (second >= nextLook) { // pgbench's backends are gone by the end
            nextLook = 2 * second + 2;
            lookAtPageTables();
        }
    }

    private void lookAtPageTables() {
        pageTables = Math.max(
                pageTables,
                processes.get().stream()
                        .mapToLong(pid -> Host.LOCAL
                                .amount("/proc/" + pid + "/status", "VmPTE")
                                .orElse(0L))
                        .sum());
    }

    /** A process's own count is followed by that of its children that have ended. */
    private static long withChildren(List<String> stat, int field, int fields) {
        return stat.subList(field, field + fields).stream()
                .mapToLong(Long::parseLong)
                .sum();
    }

    static long cpuTicks(List<String> stat) {
        return withChildren(stat, USER_TIME, 4);
    }

    /** A backend that ends meanwhile would count twice or not at all, as its figures move to the postmaster's. */
    private List<List<String>> steadyStats() {
        for (int attempt = 1; ; attempt++) {
            List<Long> pids = processes.get();
            List<List<String>> stats =
                    pids.stream().flatMap(pid -> Pid.stat(pid).stream()).toList();
            if (attempt == MOST_ATTEMPTS || (stats.size() == pids.size() && pids.equals(processes.get()))) {
                return stats;
            }
        }
    }

    private Map<String, Double> counters() {
        Map<String, Double> counters = new HashMap<>();
        Sql.rows(connection, Sql.text("flush-statistics")); // or this connection's own prewarming would be counted late
        Sql.pairs(connection, Sql.text(cluster.installation().major() >= 17 ? "counters" : "counters-before-17"))
                .forEach((name, value) -> counters.put(name, Double.valueOf(value)));
        steadyStats().forEach(stat -> {
            counters.merge("minor", (double) withChildren(stat, MINOR_FAULTS, 2), Double::sum);
            counters.merge("major", (double) withChildren(stat, MAJOR_FAULTS, 2), Double::sum);
            counters.merge("ticks", (double) cpuTicks(stat), Double::sum);
            Host.LOCAL
                    .amount("/proc/" + stat.get(1) + "/status", "RssShmem")
                    .ifPresent(bytes -> counters.merge("sharedPages", (double) bytes / SMALLEST_PAGE, Double::sum));
        });
        return counters;
    }

    @Override
    public Readings end(Readings soFar, LoadTotals load) {
        lookAtPageTables();
        Map<String, Double> after = counters();
        ToDoubleFunction<String> grown =
                name -> after.getOrDefault(name, Double.NaN) - before.getOrDefault(name, Double.NaN);
        ToDoubleFunction<String> seen =
                name -> soFar.metric(name).map(Readings.Metric::value).orElse(Double.NaN);
        double seconds = clock.seconds();
        double transactions = load.transactions();
        double cores = grown.applyAsDouble("ticks") / MachineProbe.TICKS / seconds;
        Readings.Builder readings = new Readings.Builder("server")
                .cost("server_cpu", "µs per transaction", 1e6 * cores * seconds / transactions)
                .cost("minor_faults", "per second", grown.applyAsDouble("minor") / seconds)
                .cost("major_faults", "per second", grown.applyAsDouble("major") / seconds)
                .cost("page_tables", "kB", pageTables == 0 ? Double.NaN : (double) pageTables / Units.KB)
                .gain(
                        "buffer_hits",
                        "%",
                        100
                                * grown.applyAsDouble("hits")
                                / (grown.applyAsDouble("hits") + grown.applyAsDouble("reads")))
                .cost("wal", "bytes per transaction", grown.applyAsDouble("wal") / transactions)
                .cost("checkpoints", "checkpoints", grown.applyAsDouble("checkpoints"));
        if (grown.applyAsDouble("minor") / seconds > 1000 * Math.max(1, cores)
                && steadyBackends
                && 2 * grown.applyAsDouble("sharedPages")
                        > grown.applyAsDouble("minor") // or they are in private memory
                && grown.applyAsDouble("wal") < transactions) {
            readings.warn(
                    "first-touch",
                    Units.format(
                            "The server still took %.0f page faults a second while measuring: each backend maps shared buffers as it first touches them."
                                    + " That passes with time and favours huge pages. Warm up for longer.",
                            grown.applyAsDouble("minor") / seconds));
        }
        double client = load.clientSeconds() / seconds;
        double others = seen.applyAsDouble("task_cpu") - seen.applyAsDouble("client_cpu") - cores;
        if (others > 0.15 + 0.01 * cores + 0.1 / seconds) {
            readings.warn(
                    "other-load",
                    Units.format(
                            "Other processes used %.2f cores while this was measured. Stop them, or expect a wider interval.",
                            others));
        }
        // Either its threads are always busy, or it has the larger part of a machine that the load fills.
        if (load.clientSeconds() > LEAST_CLIENT_SECONDS
                && (client > 0.8 * load.clientThreads()
                        || (client > cores
                                && client + cores > 0.85 * Host.LOCAL.cpus().size()))) {
            readings.warn(
                    "client-bound",
                    Units.format(
                            "The client is the bottleneck: it used %.2f cores and the server %.2f, so a difference between servers"
                                    + " shows only in part. Use heavier transactions, or a machine with more cores.",
                            client, cores));
        }
        return readings.build();
    }
}
