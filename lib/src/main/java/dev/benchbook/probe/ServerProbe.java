package dev.benchbook.probe;

import dev.benchbook.model.run.LoadTotals;
import dev.benchbook.model.run.Readings;
import dev.benchbook.model.run.Usage;
import dev.benchbook.model.run.Warning;
import dev.benchbook.process.Pid;
import dev.benchbook.system.RunningServer;
import dev.benchbook.text.Units;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.ToDoubleFunction;

/**
 * Internal. Reads a server's process counters, and those that it keeps itself. The server is idle in the other variants' slices,
 * so they are read only at the start and end of the measurement.
 */
public final class ServerProbe implements Probe {

    private static final int MAX_ATTEMPTS = 20;
    private static final long SMALLEST_PAGE = 4 * Units.KB;

    /** Below this, a client's CPU time is mostly start-up and connecting. */
    private static final double MIN_CLIENT_SECONDS = 0.1;

    private final RunningServer server;
    private final boolean steadyBackends;
    private final LongSupplier clock;
    private Map<String, Double> before = Map.of();
    private long pageTables;
    private long began;
    private long nextSample = Long.MAX_VALUE;

    /**
     * {@code clock} gives the variant's own time. {@code steadyBackends} is false if the load reconnects to measure: no
     * warm-up can then prevent first-touch page faults in its backends.
     */
    public ServerProbe(RunningServer server, LongSupplier clock, boolean steadyBackends) {
        this.server = server;
        this.clock = clock;
        this.steadyBackends = steadyBackends;
    }

    @Override
    public void beginMeasuring() {
        before = counters();
        began = clock.getAsLong();
        nextSample = 0;
    }

    /** pgbench's backends have exited by the end, so page tables are sampled during the run, at growing intervals. */
    @Override
    public void record(int second) {
        long measured = clock.getAsLong() - began;
        if (measured >= nextSample) {
            nextSample = measured + measured / 4;
            samplePageTables();
        }
    }

    private void samplePageTables() {
        pageTables = Math.max(
                pageTables,
                server.processes().stream()
                        .mapToLong(pid -> server.plan()
                                .host()
                                .amount("/proc/" + pid + "/status", "VmPTE")
                                .orElse(0L))
                        .sum());
    }

    /**
     * Retries until the process list is stable. A backend that exits during the read would count twice or not at all,
     * as its counts move to the postmaster.
     */
    private List<List<String>> consistentStats() {
        for (int attempt = 1; ; attempt++) {
            List<Long> pids = server.liveProcesses();
            List<List<String>> stats =
                    pids.stream().flatMap(pid -> Pid.stat(pid).stream()).toList();
            if (attempt == MAX_ATTEMPTS || (stats.size() == pids.size() && pids.equals(server.liveProcesses()))) {
                return stats;
            }
        }
    }

    private Map<String, Double> counters() {
        Map<String, Double> counters = new HashMap<>(server.statistics().read());
        List<Long> beside = server.companionProcesses();
        counters.put(
                "beside",
                beside.stream()
                        .flatMap(pid -> Pid.stat(pid).stream())
                        .mapToDouble(stat -> ProcessProbe.usage(stat).cpuSeconds())
                        .sum());
        consistentStats().stream()
                .filter(stat -> !beside.contains(Long.valueOf(stat.get(1))))
                .forEach(stat -> {
                    Usage usage = ProcessProbe.usage(stat);
                    counters.merge("minor", usage.faults() - usage.majorFaults(), Double::sum);
                    counters.merge("major", usage.majorFaults(), Double::sum);
                    counters.merge("user", usage.userSeconds(), Double::sum);
                    counters.merge("kernel", usage.kernelSeconds(), Double::sum);
                    server.plan()
                            .host()
                            .amount("/proc/" + stat.get(1) + "/status", "RssShmem")
                            .ifPresent(bytes ->
                                    counters.merge("sharedPages", (double) bytes / SMALLEST_PAGE, Double::sum));
                });
        return counters;
    }

    @Override
    public Readings end(Readings soFar, LoadTotals load) {
        samplePageTables();
        Map<String, Double> after = counters();
        ToDoubleFunction<String> delta =
                name -> after.getOrDefault(name, Double.NaN) - before.getOrDefault(name, Double.NaN);
        ToDoubleFunction<String> seen =
                name -> soFar.metric(name).map(Readings.Metric::value).orElse(Double.NaN);
        double seconds = load.seconds();
        double transactions = load.transactions();
        Usage usage = new Usage(
                delta.applyAsDouble("user"),
                delta.applyAsDouble("kernel"),
                delta.applyAsDouble("minor") + delta.applyAsDouble("major"),
                delta.applyAsDouble("major"));
        double cores = usage.cpuSeconds() / seconds;
        Readings.Builder readings = new Readings.Builder("server")
                .cost("server_cpu", "µs per transaction", 1e6 * cores * seconds / transactions)
                .cost("minor_faults", "per second", delta.applyAsDouble("minor") / seconds)
                .cost("major_faults", "per second", delta.applyAsDouble("major") / seconds)
                .cost("page_tables", "kB", pageTables == 0 ? Double.NaN : (double) pageTables / Units.KB);
        server.statistics().add(delta, transactions, readings);
        if (delta.applyAsDouble("minor") / seconds > 1000 * Math.max(1, cores)
                && steadyBackends
                && 2 * delta.applyAsDouble("sharedPages")
                        > delta.applyAsDouble("minor") // or they are in private memory
                && !server.statistics().wrote(delta, transactions)) {
            readings.observe(Warning.FIRST_TOUCH, delta.applyAsDouble("minor") / seconds);
        }
        double client = load.client().cpuSeconds() / seconds;
        double beside = delta.applyAsDouble("beside") / seconds;
        if (!server.companionProcesses().isEmpty()) {
            readings.cost("companion_cpu", "cores", beside);
        }
        double others = seen.applyAsDouble("task_cpu") - seen.applyAsDouble("client_cpu") - cores - beside;
        if (others > 0.15 + 0.01 * cores + 0.1 / seconds) {
            readings.observe(Warning.OTHER_LOAD, others);
        }
        // Client-bound: its threads are nearly always busy, or the machine is saturated and it uses more CPU than the
        // server.
        if (load.client().cpuSeconds() > MIN_CLIENT_SECONDS
                && (client > 0.8 * load.client().threads()
                        || (client > cores
                                && client + cores
                                        > 0.85 * server.plan().host().cpus().size()))) {
            readings.observe(Warning.CLIENT_BOUND, client, cores);
        }
        return readings.build().and(usage.per(transactions).build());
    }
}
