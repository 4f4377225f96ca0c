package dev.benchbook.model.run;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/** Internal. What a reader calls each metric. One that a user has named keeps its name. */
public final class MetricNames {
    /** The percentile that each of these metrics is, the lowest first. */
    public static final Map<String, Double> PERCENTILES = Collections.unmodifiableMap(
            new TreeMap<>(Map.of("latency_p50", 50.0, "latency_p95", 95.0, "latency_p99", 99.0, "latency_p999", 99.9)));

    private static final Map<String, String> NAMES = Map.ofEntries(
            Map.entry("tps", "throughput"),
            Map.entry("nopm", "new-order rate"),
            Map.entry("calls", "call rate"),
            Map.entry("updates", "update rate"),
            Map.entry("first_touch", "first-touch rate"),
            Map.entry("latency_mean", "mean latency"),
            Map.entry("latency_p50", "median latency"),
            Map.entry("latency_p95", "95th percentile latency"),
            Map.entry("latency_p99", "99th percentile latency"),
            Map.entry("latency_p999", "99.9th percentile latency"),
            Map.entry("meanwhile_time", "time of the statement beside the load"),
            Map.entry("second_tps", "the second load's throughput"),
            Map.entry("replay_lag", "replay lag"),
            Map.entry("catch_up", "catch-up time"),
            Map.entry("replay_rate", "replay rate"),
            Map.entry("cpu", "CPU time"),
            Map.entry("user_time", "user time"),
            Map.entry("kernel_time", "kernel time"),
            Map.entry("operation_time", "time per operation"),
            Map.entry("page_faults", "page faults"),
            Map.entry("page_faults_major", "page faults from disk"),
            Map.entry("max_rss", "peak memory"),
            Map.entry("startup", "start-up time"),
            Map.entry("server_cpu", "server CPU time"),
            Map.entry("client_cpu", "client CPU use"),
            Map.entry("task_cpu", "CPU use of all tasks"),
            Map.entry("sampled_cpu", "sampled CPU time"),
            Map.entry("cpu_busy", "CPU use"),
            Map.entry("cpu_steal", "CPU steal"),
            Map.entry("minor_faults", "minor fault rate"),
            Map.entry("major_faults", "major fault rate"),
            Map.entry("page_tables", "page-table memory"),
            Map.entry("page_size", "page size"),
            Map.entry("mapped", "mapped memory"),
            Map.entry("buffer_hits", "buffer hit rate"),
            Map.entry("wal", "WAL volume"),
            Map.entry("io_reads", "blocks read"),
            Map.entry("io_writes", "blocks written"),
            Map.entry("io_backend_writes", "blocks written by backends"),
            Map.entry("io_extends", "blocks added to relations"),
            Map.entry("io_evictions", "buffers evicted"),
            Map.entry("io_fsyncs", "fsync calls"),
            Map.entry("context_switches", "context switch rate"),
            Map.entry("disk_read", "disk read rate"),
            Map.entry("disk_written", "disk write rate"),
            Map.entry("memory_bandwidth", "memory bandwidth"),
            Map.entry("ipc", "instructions per cycle"),
            Map.entry("dtlb_load_misses", "data TLB miss rate"),
            Map.entry("itlb_load_misses", "instruction TLB miss rate"),
            Map.entry("cache_misses", "cache miss rate"),
            Map.entry("lock_waits", "lock wait rate"),
            Map.entry("misses", "miss rate"),
            Map.entry("scanned", "scan length"),
            Map.entry("not_waiting", "time not waiting"),
            Map.entry("traced_waits", "traced lock wait rate"),
            Map.entry("traced_wait_time", "traced lock wait time"),
            Map.entry("allocated", "allocation"),
            Map.entry("allocation_rate", "allocation rate"),
            Map.entry("gc_time", "garbage collection time"));

    private MetricNames() {}

    public static String of(Readings.Metric metric) {
        return of(metric.name(), metric.unit());
    }

    /** JMH's score is a time or a throughput, by the benchmark's mode. */
    private static String of(String metric, String unit) {
        if (metric.equals("score") && unit.endsWith("/op")) {
            return "time per operation";
        }
        return metric.equals("score") && unit.startsWith("ops/") ? "throughput" : NAMES.getOrDefault(metric, metric);
    }

    /** Such as "throughput (transactions/s)". */
    public static String withUnit(String metric, String unit) {
        return of(metric, unit) + (unit.isEmpty() ? "" : " (" + unit + ")");
    }

    public static String withUnit(Readings.Metric metric) {
        return withUnit(metric.name(), metric.unit());
    }
}
